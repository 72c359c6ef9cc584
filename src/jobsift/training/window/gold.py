"""Labelled ads as the window method sees them: a type for each word."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.labeller import Batch
from jobsift.metrics.tally import precision_recall_f
from jobsift.text.lines import Mask
from jobsift.window.phrases import Openings, openings
from jobsift.window.words import read_words


class GoldWords:
    """`labels` must hold every label of the ads, and "other", which also stands for text outside any section."""

    def __init__(self, ads: Sequence[Ad], language: str, labels: Sequence[str]) -> None:
        self.ads, self.labels = ads, labels
        self.words = words = read_words(Batch(ads).tokens, language)
        self._other = labels.index("other")
        self.types = np.full(len(words), self._other, np.int64)
        for ad, first, last in zip(ads, words.bounds, words.bounds[1:], strict=False):
            for section in ad.sections or ():
                start, end = first + np.searchsorted(words.starts[first:last], (section.start, section.end))
                self.types[start:end] = labels.index(section.label)
        self._cells = (words.ads * len(labels) + self.types) * len(labels)

    @cached_property
    def opens_section(self) -> Mask:
        opens: Mask = np.diff(self._cells, prepend=-1) != 0
        return opens

    @cached_property
    def openings(self) -> Openings:
        return openings(self.words, self.ads)

    def sections_f(self, types: NDArray[np.uint8]) -> float:
        """The figure of `jobsift evaluate`, on the method's own words and fast enough for a search."""
        size = len(self.labels)
        cells = self._cells + np.where(types < size, types, self._other)
        confusions = np.bincount(cells, minlength=len(self.ads) * size * size).reshape(-1, size, size)
        hits, gold, found = confusions.diagonal(0, 1, 2), confusions.sum(axis=2), confusions.sum(axis=1)
        counted = (gold + found > 0) & (np.arange(size) != self._other)
        precision, recall = ((hits / np.maximum(side, 1))[counted].sum() for side in (found, gold))
        return float(precision_recall_f(np.array([precision, counted.sum(), recall, counted.sum()]))[2])
