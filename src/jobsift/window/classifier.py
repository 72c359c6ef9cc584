"""A classifier whose scores add up over words: a weight for each stem, and for each pair of stems in a sentence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jobsift.text.lines import Mask
from jobsift.text.tokens import Indices
from jobsift.window.curves import Probabilities, average, slide, softmax, sum_between
from jobsift.window.words import Words

# Weights are whole multiples of 1 / WEIGHT_SCALE, so that their sums are exact.
WEIGHT_SCALE = 64


def pair_keys(stems: Indices, opens_sentence: Mask, known: int) -> Indices:
    """A number for each stem with the one before it. Stems count from 1 to `known`, and 0 is an unknown one."""
    before: Indices = np.where(opens_sentence, known + 1, np.roll(stems, 1))
    return before * (known + 1) + stems


class Classifier:
    """`weights` has a row for each type. Its columns are anything unknown, each stem, then each sorted pair."""

    def __init__(self, stems: Sequence[str], pairs: Indices, weights: NDArray[np.int16]) -> None:
        self.stems, self.pairs, self.weights = stems, pairs, weights
        self._numbers = {stem: number for number, stem in enumerate(stems, 1)}

    def scores(self, words: Words) -> NDArray[np.int32]:
        """What each word adds to each type."""
        stems = np.array([self._numbers.get(stem, 0) for stem in words.stems], np.int64)[words.forms]
        pairs = pair_columns(self.pairs, pair_keys(stems, words.opens_sentence, len(self.stems)), len(self.stems))
        return self.weights.take(stems, axis=1).astype(np.int32) + self.weights.take(pairs, axis=1)


def pair_columns(pairs: Indices, keys: Indices, known: int) -> Indices:
    distinct, back = np.unique(keys, return_inverse=True)  # searching in order is several times as fast
    places = np.searchsorted(pairs, distinct)
    found = places < len(pairs)
    found[found] = pairs[places[found]] == distinct[found]
    return np.where(found, 1 + known + places, 0)[back]


def curves_of(scores: NDArray[np.int32], bounds: Indices, length: int, step: int) -> Probabilities:
    """Each word's probabilities, from the words' scores."""
    windows = slide(bounds, length, step)
    return average(softmax(sum_between(scores, *windows).astype(np.float32) / WEIGHT_SCALE), windows)
