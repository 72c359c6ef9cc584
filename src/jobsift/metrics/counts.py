"""What one ad adds to each figure. Figures are ratios of sums of these counts, so resampling ads is cheap."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from jobsift.ad import FACT_KINDS, SKILL_KINDS, Ad, Fact, Section, Skill
from jobsift.metrics.borders import win_pr, window_diff, window_size

_WORD = re.compile(r"[^\W_]+")

Spans = Sequence[Skill | Fact]


class Match(NamedTuple):
    """Precision is `right / predicted`, and recall is `found / gold`."""

    right: float
    predicted: float
    found: float
    gold: float

    @classmethod
    def of_sets(cls, gold: Set[object], predicted: Set[object]) -> "Match":
        both = len(gold & predicted)
        return cls(both, len(predicted), both, len(gold))


Counts = Iterator[tuple[str, Match]]


def word_starts(text: str) -> list[int]:
    """Where the words begin. Scores count words, so that they do not depend on any method's tokens."""
    return [word.start() for word in _WORD.finditer(text)]


def count(gold: Ad, predicted: Ad) -> Counts:
    """The matches of one ad by name, for the parts that the gold labels. A name that repeats adds up."""
    words = word_starts(gold.text or "")
    if gold.sections:
        yield from _count_sections(words, gold.sections, predicted.sections or [])
        yield from _count_borders(words, gold.sections, predicted.sections or [])
    if gold.skills is not None:
        yield from _count_skills(words, gold.skills, predicted.skills or [])
        yield from _count_kinds(SKILL_KINDS, gold.skills, predicted.skills or [])
    if gold.facts is not None:
        yield from _count_kinds(FACT_KINDS, gold.facts, predicted.facts or [])


def _count_sections(words: list[int], gold: list[Section], predicted: list[Section]) -> Counts:
    """Each section of each ad weighs the same. One that is on one side only scores 0, and on neither is left out."""
    yield "sections", Match(0, 0, 0, 0)
    for label in dict.fromkeys(section.label for section in gold + predicted if section.label != "other"):
        wanted, got = (_words_in(words, (s for s in side if s.label == label)) for side in (gold, predicted))
        if wanted or got:
            both = len(wanted & got)
            match = Match(both / max(len(got), 1), 1, both / max(len(wanted), 1), 1)
            yield "sections", match
            yield f"section_{label}", match


def _count_borders(words: list[int], gold: list[Section], predicted: list[Section]) -> Counts:
    if len(words) < 2:
        return
    numbers = {"other": 0}
    labels = np.zeros((2, len(words)), np.int64)
    for row, sections in zip(labels, (gold, predicted), strict=True):
        for section in sections:
            inside = slice(bisect_left(words, section.start), bisect_left(words, section.end))
            row[inside] = numbers.setdefault(section.label, len(numbers))
    wanted, got = labels[:, 1:] != labels[:, :-1]
    size = window_size(wanted)
    error, (precision, recall) = window_diff(wanted, got, size), win_pr(wanted, got, size)
    yield "window_diff", Match(error, 1, error, 1)
    yield "win", Match(precision, 1, recall, 1)


def _count_skills(words: list[int], gold: list[Skill], predicted: list[Skill]) -> Counts:
    wanted, got = _by_place(gold), _by_place(predicted)
    yield "skills_strict", Match.of_sets(wanted.keys(), got.keys())
    yield "skills_term", Match.of_sets(_words_in(words, gold), _words_in(words, predicted))
    yield "skills_overlap", _overlaps(list(wanted.values()), list(got.values()))
    both = wanted.keys() & got.keys()
    same = sum(wanted[place].kind == got[place].kind for place in both)
    yield "kind_accuracy", Match(same, len(both), same, len(both))
    yield "optional", Match.of_sets(*({place for place in both if side[place].optional} for side in (wanted, got)))


def _count_kinds(built_in: Sequence[str], gold: Spans, predicted: Spans) -> Counts:
    for kind in dict.fromkeys([*built_in, *(span.kind for span in (*gold, *predicted))]):
        wanted, got = ([span for span in side if span.kind == kind] for side in (gold, predicted))
        yield f"{kind}_overlap", _overlaps(wanted, got)
        yield f"{kind}_strict", Match.of_sets(_by_place(wanted).keys(), _by_place(got).keys())


def _by_place(spans: Spans) -> dict[tuple[int, int], Skill | Fact]:
    return {(span.start, span.end): span for span in spans}


def _words_in(words: list[int], spans: Iterable[Section | Skill]) -> set[int]:
    return set().union(*(range(bisect_left(words, span.start), bisect_left(words, span.end)) for span in spans))


def _overlaps(gold: Spans, predicted: Spans) -> Match:
    """Two spans match if a third of the predicted one lies in the gold one."""
    if not gold or not predicted:
        return Match(0, len(predicted), 0, len(gold))
    gold_starts, gold_ends = np.array([(span.start, span.end) for span in gold]).T
    right, found = 0, np.zeros(len(gold), np.bool_)
    for first in range(0, len(predicted), 256):  # in blocks, or the longest ads would need gigabytes
        starts, ends = np.array([(span.start, span.end) for span in predicted[first : first + 256]]).T[:, :, None]
        touch = 3 * (np.minimum(ends, gold_ends) - np.maximum(starts, gold_starts)) >= np.maximum(ends - starts, 1)
        right += int(touch.any(axis=1).sum())
        found |= touch.any(axis=0)
    return Match(right, len(predicted), int(found.sum()), len(gold))
