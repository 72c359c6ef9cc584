"""Intervals for ads that come in clusters. docs/answers.md gives the formulas."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

_NORMAL = 1.959963984540054
# Student's t at 97.5% for 0 to 4 degrees of freedom, where the series in `critical_value` is too coarse.
_FEW_DEGREES = np.array([np.nan, 12.706205, 4.302653, 3.182446, 2.776445])


def critical_value(degrees: Integers) -> Floats:
    """Student's t for a 95% interval, by the Cornish-Fisher series. NaN without a degree of freedom."""
    z, n = _NORMAL, np.maximum(degrees, 1).astype(np.float64)
    series = (
        z
        + (z**3 + z) / (4 * n)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * n**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * n**3)
        + (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / (92160 * n**4)
    )
    return np.where(degrees < len(_FEW_DEGREES), _FEW_DEGREES.take(degrees, mode="clip"), series)


def wilson(share: Floats, size: Floats, critical: Floats) -> tuple[Floats, Floats]:
    """The ends of Wilson's interval, which stay between 0 and 1 and stay apart when no ad or every ad has it."""
    pull = critical**2 / size
    middle = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(middle - half, 0, share), np.clip(middle + half, share, 1)


def standard_difference(share: Floats, size: Floats, other: Floats, other_size: Floats) -> Floats:
    """How far two shares are apart, in standard errors. On the arcsine scale a rare skill gains nothing by it."""
    distance = 2 * (np.arcsin(np.sqrt(share)) - np.arcsin(np.sqrt(other)))
    scores: Floats = distance / np.sqrt(1 / size + 1 / other_size)
    return scores


def quantiles(values: Floats, weights: Floats, parts: list[float]) -> Floats:
    """Weighted quantiles. One that falls between two values is their mean, as the median usually is."""
    from_below = np.quantile(values, parts, weights=weights, method="inverted_cdf")
    from_above = -np.quantile(-values, 1 - np.array(parts), weights=weights, method="inverted_cdf")
    middle: Floats = (from_below + from_above) / 2
    return middle


@dataclass(frozen=True)
class Estimate:
    mean: Floats
    variance: Floats


class Design:
    """The clusters of each group, and the jackknife that leaves out one cluster at a time.

    A cluster that lacks a skill adds only a constant to its variance. These constants are summed once, so a skill
    costs time only for the clusters that have it.
    """

    def __init__(self, weights: Floats, clusters: Integers, cluster_groups: Integers) -> None:
        """Take each ad's weight and cluster, and each cluster's group."""
        self._weights = np.bincount(clusters, weights)
        self.totals = np.bincount(cluster_groups, self._weights)
        self.clusters = np.bincount(cluster_groups)
        # Kish's effective sizes: if all ads were independent, and if each cluster said only one thing.
        self.most = self.totals**2 / np.bincount(cluster_groups[clusters], weights**2)
        self.least = self.totals**2 / np.bincount(cluster_groups, self._weights**2)
        # A few large clusters leave fewer degrees of freedom than the number of clusters suggests.
        degrees = np.maximum(np.floor(self.least + 0.5).astype(np.int64) - 1, 1)
        self.critical = critical_value(np.minimum(degrees, self.clusters - 1))
        others = self.totals[cluster_groups] - self._weights
        self._leverage = np.divide(1, others**2, out=np.zeros_like(others), where=others > 0)
        self._constant = np.bincount(cluster_groups, self._leverage * self._weights**2)

    def estimate(self, sums: Floats, clusters: Integers, starts: Integers, groups: Integers) -> Estimate:
        """Weighted means from the clusters' weighted `sums`. Mean i is for `groups[i]` and begins at `starts[i]`."""
        mean = np.add.reduceat(sums, starts) / self.totals[groups]
        levered = self._leverage[clusters] * sums
        squares = np.add.reduceat(levered * sums, starts)
        products = np.add.reduceat(levered * self._weights[clusters], starts)
        spread = np.maximum(squares - 2 * mean * products + mean**2 * self._constant[groups], 0)
        return Estimate(mean, spread * (1 - 1 / self.clusters[groups]))

    def effective_size(self, share: Estimate, groups: Integers) -> Floats:
        """The number of independent ads that would give a share this variance."""
        binomial = share.mean * (1 - share.mean)
        size = np.minimum(binomial / np.maximum(share.variance, 1e-300), self.most[groups])
        # If no ad or every ad has it, nothing shows how alike a cluster's ads are, so assume the worst.
        return np.where(binomial < 1e-12, self.least[groups], size)
