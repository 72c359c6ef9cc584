"""Figures from the counts of many ads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from jobsift.ad import SECTION_LABELS, Ad
from jobsift.errors import InputError
from jobsift.metrics.bootstrap import Estimate, Floats, resampled_sums
from jobsift.metrics.counts import count

_ALL_THREE = {"_f": 2, "_p": 0, "_r": 1}
# The figures of a count: the suffix of each, and whether it is the precision, the recall or their harmonic mean.
_FIGURES = {
    "sections": _ALL_THREE,
    "win": _ALL_THREE,
    "skills_strict": {"": 2, "_p": 0, "_r": 1},
    "skills_term": _ALL_THREE,
    "optional": {"_f": 2},
}
_MAIN = ("sections_f", "skills_strict", "kind_accuracy", "optional_f")
_FIRST = ("sections", *(f"section_{label}" for label in SECTION_LABELS))


class Tally:
    """The counts of each predicted ad against the gold ad at the same position. Figures run from 0 to 100."""

    def __init__(self, gold: Sequence[Ad], predicted: Sequence[Ad]) -> None:
        if len(gold) != len(predicted):
            raise InputError(f"there must be one prediction for each of {len(gold)} gold ads, got {len(predicted)}")
        counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(gold), 4)))
        for row, (wanted, got) in enumerate(zip(gold, predicted, strict=True)):
            if None not in (wanted.id, got.id) and wanted.id != got.id:
                raise InputError(f"predictions must be in the gold's order, got id {got.id!r} for {wanted.id!r}")
            for name, match in count(wanted, got):
                counts[name][row] += match
        self._names = list(dict.fromkeys([*filter(counts.__contains__, _FIRST), *counts]))
        self._counts = np.stack([counts[name] for name in self._names], 1) if counts else np.zeros((len(gold), 0, 4))

    def figures(self) -> dict[str, float]:
        """Every figure of the parts that the gold labels. One with nothing to count is 0."""
        ratios = precision_recall_f(self._counts.sum(axis=0))
        return {name: float(ratios[which][column]) for name, column, which in self._places()}

    def estimates(self) -> dict[str, Estimate]:
        """Every figure that has something to count, with its interval."""
        figures, sums = self.figures(), resampled_sums(self._counts)
        ratios, counted = precision_recall_f(sums), sums.sum(axis=2) > 0
        return {
            name: Estimate.of(figures[name], ratios[which][counted[:, column], column])
            for name, column, which in self._places()
            if counted[:, column].any()
        }

    def _places(self) -> Iterator[tuple[str, int, int]]:
        for column, name in enumerate(self._names):
            for suffix, which in _FIGURES.get(name, _ALL_THREE if name.startswith("section_") else {"": 2}).items():
                yield name + suffix, column, which


def score(gold: Sequence[Ad], predicted: Sequence[Ad]) -> dict[str, float]:
    """The main figures, from 0 to 100 with one decimal. A part that no gold ad labels has none."""
    return {
        name: round(value, 1)
        for name, value in Tally(gold, predicted).figures().items()
        if name in _MAIN or name.startswith("skills_term") or name.endswith("_overlap")
    }


def precision_recall_f(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """In percent, from summed matches along the last axis. A ratio of nothing is 0."""
    precision, recall = (100 * sums[..., part] / np.maximum(sums[..., part + 1], 1) for part in (0, 2))
    return precision, recall, 2 * precision * recall / np.maximum(precision + recall, 1e-12)
