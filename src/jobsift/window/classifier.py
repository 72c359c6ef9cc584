"""A classifier whose scores add up over words: a weight for each stem, and for each pair of stems in a sentence."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from jobsift.text.lines import Mask
from jobsift.text.tokens import Indices
from jobsift.window.curves import Probabilities, average, slide, softmax, sum_between
from jobsift.window.words import Words

# Weights are whole multiples of 1 / WEIGHT_SCALE, so that their sums are exact.
WEIGHT_SCALE = 64
MAX_STEMS = 25_000  # the key of a pair must fit in 31 bits


def pair_keys(stems: Indices, opens_sentence: Mask, known: int) -> Indices:
    """A number for each stem with the one before it. Stems count from 1 to `known`, and 0 is an unknown one."""
    before: Indices = np.where(opens_sentence, known + 1, np.roll(stems, 1))
    return before * (known + 1) + stems


class Classifier:
    """`weights` has a row for each type. Its columns are anything unknown, each stem, then each sorted pair."""

    def __init__(self, stems: Sequence[str], pairs: Indices, weights: NDArray[np.int16]) -> None:
        self.stems, self.pairs, self.weights = stems, pairs, weights
        self._rows = np.ascontiguousarray(weights.T, np.int32)  # one memory access a feature
        self._numbers = {stem: number for number, stem in enumerate(stems, 1)}

    def scores(self, words: Words) -> NDArray[np.int32]:
        """What each word adds to each type."""
        stems = np.fromiter(map(self._numbers.get, words.stems, repeat(0)), np.int64, len(words.stems))[words.forms]
        pairs = pair_columns(self.pairs, pair_keys(stems, words.opens_sentence, len(self.stems)), len(self.stems))
        return np.ascontiguousarray((self._rows.take(stems, axis=0) + self._rows.take(pairs, axis=0)).T)


def pair_columns(pairs: Indices, keys: Indices, known: int) -> Indices:
    """Each key's column, or 0."""
    columns = np.zeros(len(keys), np.int64)
    if len(pairs):
        # Searching in order is several times as fast, and so is sorting keys that carry their place, against argsort.
        carrying = np.sort(keys << 32 | np.arange(len(keys)))
        ordered = carrying >> 32
        places = np.searchsorted(pairs, ordered)
        columns[carrying & 0xFFFFFFFF] = (pairs.take(places, mode="clip") == ordered) * (1 + known + places)
    return columns


def curves_of(scores: NDArray[np.int32], bounds: Indices, length: int, step: int) -> Probabilities:
    """Each word's probabilities, from the words' scores."""
    windows = slide(bounds, length, step)
    return average(softmax(sum_between(scores, *windows).astype(np.float32) / WEIGHT_SCALE), windows)
