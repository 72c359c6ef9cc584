"""Figures from the counts of many ads, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.metrics.counts import count

RESAMPLES = 1000

Floats = NDArray[np.float64]
Interval = tuple[float, float]

_ALL_THREE = {"_p": 0, "_r": 1, "_f": 2}
# The figures of a count: the suffix of each, and whether it is the precision, the recall or their harmonic mean.
_FIGURES = {
    "sections": _ALL_THREE,
    "win": _ALL_THREE,
    "skills_strict": {"_p": 0, "_r": 1, "": 2},
    "skills_term": _ALL_THREE,
    "optional": {"_f": 2},
}
_HEADLINES = ("sections_f", "skills_strict", "kind_accuracy", "optional_f")


class Tally:
    """The counts of each predicted ad against the gold ad at the same position."""

    def __init__(self, gold: Sequence[Ad], predicted: Sequence[Ad]) -> None:
        if len(gold) != len(predicted):
            raise InputError(f"there must be one prediction for each of {len(gold)} gold ads, got {len(predicted)}")
        counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(gold), 4)))
        for row, (wanted, got) in enumerate(zip(gold, predicted, strict=True)):
            if None not in (wanted.id, got.id) and wanted.id != got.id:
                raise InputError(f"predictions must be in the gold's order, got id {got.id!r} for {wanted.id!r}")
            for name, match in count(wanted, got):
                counts[name][row] += match
        self._names = list(counts)
        self._counts = np.stack(list(counts.values()), axis=1) if counts else np.zeros((len(gold), 0, 4))

    def figures(self) -> dict[str, float]:
        """Every figure that the gold labels can give, from 0 to 100."""
        return {name: float(value) for name, value in self._from_sums(self._counts.sum(axis=0)).items()}

    def intervals(self) -> dict[str, Interval]:
        """The 95% interval of each figure."""
        return {name: interval(values) for name, values in self._from_sums(resampled_sums(self._counts)).items()}

    def _from_sums(self, sums: Floats) -> dict[str, Floats]:
        ratios = precision_recall_f(sums)
        return {
            name + suffix: ratios[which][..., column]
            for column, name in enumerate(self._names)
            for suffix, which in _FIGURES.get(name, _ALL_THREE if name.startswith("section_") else {"": 2}).items()
        }


def score(gold: Sequence[Ad], predicted: Sequence[Ad]) -> dict[str, float]:
    """The main figures, from 0 to 100 with one decimal. A part that no gold ad labels has none."""
    return {
        name: round(value, 1)
        for name, value in Tally(gold, predicted).figures().items()
        if name in _HEADLINES or name.startswith("skills_term") or name.endswith("_overlap")
    }


def precision_recall_f(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """In percent, from summed matches along the last axis. A ratio of nothing is 0."""
    precision, recall = (100 * sums[..., part] / np.maximum(sums[..., part + 1], 1) for part in (0, 2))
    return precision, recall, 2 * precision * recall / np.maximum(precision + recall, 1e-12)


def resampled_sums(counts: Floats) -> Floats:
    """The sum over ads (the first axis) for each of many draws of as many ads, with replacement. Seeded."""
    random, size = np.random.default_rng(0), len(counts)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    return np.stack([np.tensordot(times.astype(np.float64), counts, 1) for times in draws])


def interval(values: Floats) -> Interval:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
