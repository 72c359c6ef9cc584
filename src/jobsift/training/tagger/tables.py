"""Tables that give a feature its vector."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from jobsift.tagger.features import Features

_LEAST = 2  # a feature seen once can only be learned by heart
_FAMILIAR = 1000  # the count of a feature that an earlier training gave its row


@dataclass
class Table:
    """Each known feature has a row to itself. All others get row 0, which stays zero, so they add no noise."""

    features: Features  # sorted, from 0
    vectors: Tensor
    counts: NDArray[np.int64]  # how often each was seen, repeats in one ad aside

    @classmethod
    def empty(cls, width: int) -> "Table":
        return cls.trained(np.zeros(1, np.uint32), torch.zeros(1, width))

    @classmethod
    def trained(cls, features: Features, vectors: Tensor) -> "Table":
        return cls(features, vectors, np.full(len(features), _FAMILIAR) * (features != 0))

    def rows(self, features: Features) -> NDArray[np.intp]:
        distinct, places = np.unique(features, return_inverse=True)  # a sorted search stays in the cache
        rows = np.searchsorted(self.features, distinct).clip(max=len(self.features) - 1)
        found: NDArray[np.intp] = (rows * (self.features[rows] == distinct))[places]
        return found

    def add(self, features: Features, counts: NDArray[np.int64], most: int) -> None:
        """Count these distinct features, and give empty rows to the `most` commonest of the new ones."""
        rows = self.rows(features)
        self.counts[rows] += counts * (rows > 0)
        new = np.flatnonzero((rows == 0) & (features != 0) & (counts >= _LEAST))
        new = new[np.argsort(-counts[new], kind="stable")[:most]]
        joined = np.concatenate([self.features, features[new]])
        order = np.argsort(joined)
        self.features, self.counts = joined[order], np.concatenate([self.counts, counts[new]])[order]
        self.vectors = torch.cat([self.vectors, torch.zeros(len(new), self.vectors.shape[1])])[order]
