"""Algorithm 1: each word's probabilities are the mean over the windows that hold it.

Arrays have a row for each section type and a column for each word or window of a whole batch. Sums over stretches
come from running sums, so their cost does not depend on the window's length. Those sums are of integers, which are
exact: an ad's result never depends on the ads before it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobsift.text.tokens import Indices

Probabilities = NDArray[np.float32]

_FIXED_POINT = 1 << 30


class Windows(NamedTuple):
    starts: Indices
    ends: Indices


def slide(bounds: Indices, length: int, step: int) -> Windows:
    """Windows of `length` words, one at every `step`th word of each ad, clipped at the ad's end."""
    counts = -(-np.diff(bounds) // step)
    places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    starts = np.repeat(bounds[:-1], counts) + places * step
    return Windows(starts, np.minimum(starts + length, np.repeat(bounds[1:], counts)))


def sum_between(values: NDArray[np.integer], starts: Indices, ends: Indices) -> NDArray[np.integer]:
    """The running sum may overflow: the differences are right all the same."""
    running = np.zeros((len(values), values.shape[1] + 1), values.dtype)
    np.cumsum(values, axis=1, dtype=values.dtype, out=running[:, 1:])
    return running.take(ends, axis=1) - running.take(starts, axis=1)


def softmax(scores: NDArray[np.floating]) -> Probabilities:
    odds = np.exp((scores - scores.max(axis=0)).astype(np.float32))
    probabilities: Probabilities = odds / odds.sum(axis=0)
    return probabilities


def average(probabilities: Probabilities, windows: Windows) -> Probabilities:
    """From each window's probabilities to each word's. The windows must leave no word out."""
    count = windows.ends.max(initial=0)
    first, last = (np.cumsum(np.bincount(side, minlength=count))[:count] for side in (windows.ends, windows.starts))
    sums = sum_between((probabilities * _FIXED_POINT).astype(np.int64), first, last)
    means: Probabilities = (sums / ((last - first) * _FIXED_POINT)).astype(np.float32)
    return means
