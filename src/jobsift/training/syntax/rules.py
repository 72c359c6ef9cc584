"""Learns the expansion rules from the labelled ads' dependencies, whatever labels the parser uses."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from jobsift.syntax.graph import Mask
from jobsift.syntax.rules import Rule, RuleBook, Rules
from jobsift.syntax.vocabulary import DOUBTFUL, THRESHOLD
from jobsift.training.syntax.labelled import Labelled

# A relation needs this many examples. As many imagined ones pull a rare rule towards the more general one.
_EVIDENCE = 5

# For each example of a rule: the kinds of its source and its target, "" for a non-skill.
_Examples = Counter[tuple[str, str]]


def learn_rules(labelled: Labelled, plain: bool = False) -> RuleBook:
    """Each ad is seen as if the vocabulary came from the others, so that its terms can be unknown or doubtful.

    The paper's plain rules look at one dependency, and only ever pass a label on as it is.
    """
    elsewhere = labelled.confidence_elsewhere()
    hits = labelled.is_skill[elsewhere >= THRESHOLD]
    precision = float(hits.mean()) if hits.any() else 1.0
    # Fitted on dev ads, so that expansion costs about 3 points of precision. Below half the precision, it costs F.
    cutoff = round(max(0.95 * precision**2, precision / 2), 2)
    bridges = [] if plain else labelled.function_tags
    for_terms = _learn(labelled, elsewhere, np.isnan(elsewhere), bridges)
    if plain:
        for_terms = [rule for rule in for_terms if not rule.tag and rule.from_skill == (rule.confidence > cutoff)]
    for_phrases = _learn(labelled, elsewhere, (elsewhere >= DOUBTFUL) & (elsewhere < THRESHOLD), bridges)
    for_phrases = [rule for rule in for_phrases if rule.from_skill]
    return RuleBook(Rules(cutoff, bridges, for_terms), Rules(THRESHOLD, bridges, for_phrases))


def _learn(labelled: Labelled, elsewhere: NDArray[np.float64], targets: Mask, bridges: list[str]) -> list[Rule]:
    graph, kinds = labelled.graph, [*labelled.kinds, ""]  # NON_SKILL is the last place
    edges = graph.edges(targets, bridges)
    # A known source is taken for what the classifier says, as it will be in the unlabelled ads.
    from_skill = np.where(np.isnan(elsewhere), labelled.is_skill, elsewhere >= THRESHOLD)[edges.sources]
    columns = (edges.relations, graph.tags[edges.targets], *labelled.labels[np.stack([edges.sources, edges.targets])])
    examples: dict[tuple[bool, str, str], _Examples] = defaultdict(Counter)
    for skill, relation, tag, source, target in zip(from_skill.tolist(), *map(list, columns), strict=True):
        name = edges.names[relation]
        for case in {(skill, "", ""), (skill, name, ""), (skill, name, graph.labels[tag])}:
            examples[case][kinds[source], kinds[target]] += 1

    rules: dict[tuple[bool, str, str], Rule] = {}
    for case, seen in sorted(examples.items()):  # a general rule comes before its special cases
        skill, name, word_class = case
        general = rules.get((skill, name if word_class else "", ""))
        if not name or (general and seen.total() >= (2 if word_class else _EVIDENCE)):
            found = Counter({pair: count for pair, count in seen.items() if pair[1]})
            prior = general.confidence if general else found.total() / seen.total()
            confidence = round((found.total() + _EVIDENCE * prior) / (seen.total() + _EVIDENCE), 3)
            rules[case] = Rule(*case, confidence, _kind(found, skill, general.kind if general else kinds[0]))
    return [rule for rule in rules.values() if rule.relation]


def _kind(found: _Examples, from_skill: bool, default: str) -> str:
    """The commonest kind that a rule finds, or "" if keeping the source's kind is right at least as often."""
    votes = Counter(
        {"": sum(count for (source, target), count in found.items() if source == target)} if from_skill else {}
    )
    for (_, target), count in sorted(found.items()):
        votes[target] += count
    return votes.most_common(1)[0][0] if found else default
