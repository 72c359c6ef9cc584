"""Expansion rules, and the walk that applies them along a dependency graph."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from jobsift.syntax.graph import Edges, Graph, Indices, Mask
from jobsift.syntax.labels import NON_SKILL, OPEN
from jobsift.syntax.vocabulary import DEFAULT_KIND, Vocabulary

_SAME_KIND = -3


class Rule(Struct, array_like=True):
    """How often the term at the end of a relation is a skill, given what stands at its start."""

    from_skill: bool
    relation: str
    tag: str  # the target's word class; "" stands for all that have no rule of their own
    confidence: float
    kind: str  # of the skills that it finds; "" is the kind of the skill that it starts from


class Rules(Struct):
    cutoff: float  # a rule with more confidence spreads skill, one with less spreads non-skill
    bridges: list[str]  # word classes that a relation may span
    rules: list[Rule]


class RuleBook(Struct):
    terms: Rules  # for unknown terms
    phrases: Rules  # for doubtful ones


class Walk:
    """Labels a graph's open occurrences from their neighbours, and from those the next, as far as the rules reach."""

    def __init__(self, graph: Graph, rules: Rules, open: Mask, kinds: Sequence[str]) -> None:
        self.edges: Edges = graph.edges(open, rules.bridges)
        width = len(graph.labels)
        cases, self._cases = np.unique(
            self.edges.relations * width + graph.tags[self.edges.targets], return_inverse=True
        )
        # A row for edges from a non-skill and one for edges from a skill. -1 is the lack of a rule.
        self._confidences = np.full((2, len(cases)), -1.0)
        self._outcomes = np.full((2, len(cases)), NON_SKILL)
        table = {(rule.from_skill, rule.relation, rule.tag): rule for rule in rules.rules}
        for column, case in enumerate(cases.tolist()):
            relation, tag = self.edges.names[case // width], graph.labels[case % width]
            for row in (0, 1):
                if rule := table.get((bool(row), relation, tag)) or table.get((bool(row), relation, "")):
                    self._confidences[row, column] = rule.confidence
                    if rule.confidence > rules.cutoff:
                        self._outcomes[row, column] = kinds.index(rule.kind) if rule.kind else _SAME_KIND

    def __call__(self, labels: Indices, steps: int | None = None) -> Indices:
        """Fill in `labels`. Returns the edges that labelled an occurrence: of several, the most confident rule's."""
        sources, targets = self.edges.sources, self.edges.targets
        waiting = np.flatnonzero(labels[targets] == OPEN)
        taken: list[Indices] = []
        while len(taken) != steps and (ready := labels[sources[waiting]] != OPEN).any():
            edges, waiting = waiting[ready], waiting[~ready]
            confidences = self._confidences[self._rule_places(edges, labels)]
            order = np.lexsort((-confidences, targets[edges]))
            best = order[np.diff(targets[edges[order]], prepend=-1) > 0]
            edges = edges[best[confidences[best] >= 0]]
            outcomes = self._outcomes[self._rule_places(edges, labels)]
            labels[targets[edges]] = np.where(outcomes == _SAME_KIND, labels[sources[edges]], outcomes)
            waiting = waiting[labels[targets[waiting]] == OPEN]
            taken.append(edges)
        return np.concatenate([waiting[:0], *taken])

    def _rule_places(self, edges: Indices, labels: Indices) -> tuple[Indices, Indices]:
        return (labels[self.edges.sources[edges]] >= 0).astype(np.int64), self._cases[edges]


def list_kinds(vocabulary: Vocabulary, rules: Rules) -> list[str]:
    kinds = {entry.kind for entry in vocabulary.values()} | {rule.kind for rule in rules.rules}
    return sorted({kind or DEFAULT_KIND for kind in kinds})
