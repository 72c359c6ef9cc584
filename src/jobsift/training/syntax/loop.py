"""The paper's loop: label the unlabelled ads, recompute τ, and repeat until no term is added."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from jobsift.syntax.graph import Graph, Indices
from jobsift.syntax.labels import OPEN, count_entries, label_terms
from jobsift.syntax.phrases import expand_phrases
from jobsift.syntax.rules import RuleBook, Rules, Walk, list_kinds
from jobsift.syntax.vocabulary import EXPANDED, THRESHOLD, Entry, Vocabulary
from jobsift.training.syntax.labelled import Labelled
from jobsift.training.syntax.rules import learn_rules


@dataclass
class Learned:
    vocabulary: Vocabulary
    rules: RuleBook


def learn(
    labelled: Labelled, unlabelled: Graph, plain: bool = False, report: Callable[[str], None] = lambda _: None
) -> Learned:
    """Expand the labelled ads' vocabulary, whose entries all stay as they are. `plain` is the paper's method alone."""
    terms, rules = labelled.terms(), learn_rules(labelled, plain)
    vocabulary = terms | expand_terms(unlabelled, terms, rules.terms, plain, report)
    if not plain:
        vocabulary |= {key: entry for key, entry in labelled.phrases().items() if _matters(key, entry, terms)}
        vocabulary |= expand_phrases(unlabelled, vocabulary, rules.phrases)
    return Learned(vocabulary, rules)


def _matters(phrase: str, entry: Entry, terms: Vocabulary) -> bool:
    """A skill phrase needs a row if it marks more than its terms do, and another if expansion might mark it."""
    skills = [terms[term].is_skill for term in phrase.split(" ")]
    return not all(skills) if entry.is_skill else sorted(skills) == [False, True]


def expand_terms(
    graph: Graph, known: Vocabulary, rules: Rules, plain: bool = False, report: Callable[[str], None] = lambda _: None
) -> Vocabulary:
    """Entries for the terms that `known` lacks.

    A new skill stays one, so the loop ends. The other new terms are labelled afresh in each round, since the new
    skills may stand next to them.
    """
    kinds = list_kinds(known, rules)
    term_labels = label_terms(graph.keys, known, kinds)
    walk = Walk(graph, rules, term_labels[graph.terms] == OPEN, kinds)
    skills: Vocabulary = {}
    while True:
        labels = term_labels[graph.terms]
        unknown = labels == OPEN
        taken = walk(labels)
        # An occurrence that no rule reaches says nothing about its term, though the paper counts it as a non-skill.
        counted = unknown if plain else unknown & (labels != OPEN)
        count = partial(count_entries, graph.terms[counted], labels[counted], kinds, source=EXPANDED)
        added = count(least=THRESHOLD)
        if not added:
            return skills | {graph.keys[term]: entry for term, entry in count().items()}
        term_labels[list(added)] = [kinds.index(entry.kind) for entry in added.values()]
        targets = walk.edges.targets[taken]
        ways = _commonest_ways(graph, walk, taken[(labels[targets] >= 0) & (term_labels[graph.terms[targets]] >= 0)])
        skills |= {graph.keys[term]: entry._replace(via=ways[term]) for term, entry in added.items()}
        report(f"added {len(added):,} skill terms")


def _commonest_ways(graph: Graph, walk: Walk, edges: Indices) -> dict[int, str]:
    """For each term that these edges reach: the source and relation that do so most often."""
    targets, sources = graph.terms[walk.edges.targets[edges]], graph.terms[walk.edges.sources[edges]]
    ways = Counter(zip(targets.tolist(), sources.tolist(), walk.edges.relations[edges].tolist(), strict=True))
    return {
        target: f"{graph.keys[source]} {walk.edges.names[relation]}"
        for (target, source, relation), _ in reversed(ways.most_common())
    }
