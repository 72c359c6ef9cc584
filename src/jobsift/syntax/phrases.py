"""Expansion to doubtful terms: "management" may be no skill, and "workplace management" one."""

import numpy as np

from jobsift.syntax.graph import Graph
from jobsift.syntax.labels import NON_SKILL, OPEN, count_entries, label_terms
from jobsift.syntax.rules import Rules, Walk, list_kinds
from jobsift.syntax.vocabulary import DOUBTFUL, EXPANDED, LABELLED, THRESHOLD, Vocabulary


def expand_phrases(graph: Graph, vocabulary: Vocabulary, rules: Rules) -> Vocabulary:
    """The new pairs of a skill and a doubtful term beside it that the rules mark.

    Only a term that is a skill in some labelled ads can be doubtful, and it stays a non-skill on its own.
    """
    kinds = list_kinds(vocabulary, rules)
    labels = np.maximum(label_terms(graph.keys, vocabulary, kinds), NON_SKILL)[graph.terms]
    certain = labels >= 0
    entries = map(vocabulary.get, graph.keys)
    possible = [entry is not None and entry.source == LABELLED and entry.confidence >= DOUBTFUL for entry in entries]
    is_function_word = np.array([label in rules.bridges for label in graph.labels])[graph.tags]
    doubtful = np.array(possible, np.bool_)[graph.terms] & ~certain & ~is_function_word
    labels[doubtful] = OPEN
    walk = Walk(graph, rules, doubtful, kinds)
    taken = walk(labels, steps=1)
    edges = np.zeros(len(labels), np.int64)
    edges[walk.edges.targets[taken]] = taken

    seconds = np.flatnonzero(graph.joined[1:] & (certain[:-1] & doubtful[1:] | doubtful[:-1] & certain[1:])) + 1
    deciding = np.where(doubtful[seconds], seconds, seconds - 1)
    pairs = graph.terms[seconds - 1] * len(graph.keys) + graph.terms[seconds]
    marked = labels[deciding] >= 0
    examples = dict(zip(pairs[marked].tolist(), edges[deciding[marked]].tolist(), strict=True))
    phrases = {}
    for pair, entry in count_entries(pairs, labels[deciding], kinds, THRESHOLD, EXPANDED).items():
        key = " ".join(graph.keys[term] for term in divmod(pair, len(graph.keys)))
        edge = examples[pair]
        source, target = (graph.keys[graph.terms[ends[edge]]] for ends in (walk.edges.sources, walk.edges.targets))
        phrases[key] = entry._replace(via=f"{source} {walk.edges.names[walk.edges.relations[edge]]} {target}")
    return {key: entry for key, entry in phrases.items() if key not in vocabulary}
