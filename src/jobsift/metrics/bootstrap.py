"""95% intervals by resampling ads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, resampled: Floats) -> "Estimate":
        return cls(float(value), *np.percentile(resampled, [2.5, 97.5]).tolist())


def resampled_sums(counts: Floats) -> Floats:
    """The sum over ads (the first axis) for each of many draws of as many ads, with replacement. Seeded."""
    random, size = np.random.default_rng(0), len(counts)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    return np.stack([np.tensordot(times.astype(np.float64), counts, 1) for times in draws])
