"""A Bayes net as WEKA builds one: counts are discretised, and K2 adds parents to a naive Bayes structure."""

import numpy as np
from scipy import sparse
from scipy.special import entr, gammaln, softmax

ALPHA = 0.5
LEVELS = 8  # counts from 7 up are one value


class BayesNet:
    """The class is every feature's first parent, so K2 has a choice only where `parents` is 2. WEKA's default is 1."""

    def __init__(self, parents: int = 1) -> None:
        self.parents = parents

    def fit(self, counts: sparse.csr_array, types: np.ndarray) -> "BayesNet":
        totals = np.bincount(types)
        bins = discretise(_tabulate(_levels(counts), types, LEVELS))
        self.used = np.flatnonzero(bins[:, -1])  # a feature with one bin says nothing
        self._bins, self._width = bins[self.used], bins.max() + 1
        values, sizes = self._values(counts), self._bins[:, -1] + 1
        self.second_parents = k2(values.toarray(), sizes, types) if self.parents > 1 else np.full(len(sizes), -1)

        table = _tabulate(self._cells(values), types, self._width**2)
        table = table.reshape(len(sizes), self._width, self._width, len(totals))
        logs = np.log((table + ALPHA) / (table.sum(axis=2, keepdims=True) + ALPHA * sizes[:, None, None, None]))
        logs = logs.reshape(len(sizes), self._width**2, len(totals))
        # Most cells are 0, so scores start from the case in which all are, and the rest are corrections.
        self._base = np.log(totals + ALPHA) + logs[:, 0].sum(axis=0)
        self._changes = (logs - logs[:, :1]).reshape(-1, len(totals))
        return self

    def predict_proba(self, counts: sparse.csr_array) -> np.ndarray:
        cells = self._cells(self._values(counts))
        columns = cells.indices * self._width**2 + cells.data
        present = sparse.csr_array((np.ones(cells.nnz), columns, cells.indptr), (cells.shape[0], len(self._changes)))
        return softmax(self._base + present @ self._changes, axis=1)

    def predict(self, counts: sparse.csr_array) -> np.ndarray:
        return self.predict_proba(counts).argmax(axis=1)

    def _values(self, counts: sparse.csr_array) -> sparse.csr_array:
        values = _levels(counts[:, self.used])
        values.data = self._bins[values.indices, values.data]
        return values

    def _cells(self, values: sparse.csr_array) -> sparse.csr_array:
        """Each feature's value and its second parent's, as one number."""
        if self.parents == 1:
            return values
        return sparse.csr_array(values + values[:, self.second_parents] * ((self.second_parents >= 0) * self._width))


def _levels(counts: sparse.csr_array) -> sparse.csr_array:
    levels = np.minimum(counts.data, LEVELS - 1).astype(np.int64)
    return sparse.csr_array((levels, counts.indices, counts.indptr), counts.shape)


def _tabulate(values: sparse.csr_array, types: np.ndarray, width: int) -> np.ndarray:
    """How often each feature has each value in each class."""
    totals, entries = np.bincount(types), values.tocoo()
    cells = (entries.col.astype(np.int64) * width + entries.data) * len(totals) + types[entries.row]
    table = np.bincount(cells, minlength=values.shape[1] * width * len(totals)).reshape(-1, width, len(totals))
    table[:, 0] = totals - table[:, 1:].sum(axis=1)
    return table


def discretise(table: np.ndarray) -> np.ndarray:
    """Each feature's bin for each level, by Fayyad and Irani's rule: split while the gain pays for the description."""
    cuts = np.zeros(table.shape[:2], np.int64)

    def bits(counts: np.ndarray) -> np.ndarray:
        return entr(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)).sum(axis=-1) / np.log(2)

    def split(features: np.ndarray, low: int, high: int) -> None:
        if high - low < 2 or not len(features):
            return
        below = table[features, low:high].cumsum(axis=1)
        whole, below = below[:, -1], below[:, :-1]
        above, size = whole[:, None] - below, whole.sum(axis=1)
        remaining = (below.sum(axis=2) * bits(below) + above.sum(axis=2) * bits(above)) / size[:, None]
        best = np.arange(len(features)), remaining.argmin(axis=1)
        all_bits, *part_bits = ((side > 0).sum(axis=1) * bits(side) for side in (whole, below[best], above[best]))
        cost = (
            np.log2(np.maximum(size - 1, 1)) + np.log2(3.0 ** (whole > 0).sum(axis=1) - 2) - all_bits + sum(part_bits)
        )
        pays = bits(whole) - remaining[best] > cost / size
        for cut in range(low + 1, high):
            chosen = features[pays & (low + 1 + best[1] == cut)]
            cuts[chosen, cut] = 1
            split(chosen, low, cut)
            split(chosen, cut, high)

    split(np.flatnonzero(table[:, 1:].sum(axis=(1, 2)) > 1), 0, table.shape[1])
    return cuts.cumsum(axis=1)


def k2(values: np.ndarray, sizes: np.ndarray, types: np.ndarray) -> np.ndarray:
    """For each feature, the earlier one that raises its Bayesian score most as a second parent, or -1."""
    width, classes = values.max() + 1, types.max() + 1
    one_hot = np.eye(width, dtype=np.float32)[values].reshape(len(values), -1)
    parents = np.full(len(sizes), -1)
    for feature, size in enumerate(sizes[1:], 1):
        own = np.eye(classes * size, dtype=np.float32)[types * size + values[:, feature]]
        together = (one_hot[:, : feature * width].T @ own).reshape(feature, width * classes, size)
        scores = _bayes_score(together)
        if scores.max() > _bayes_score(own.sum(axis=0).reshape(classes, size)):
            parents[feature] = scores.argmax()
    return parents


def _bayes_score(counts: np.ndarray) -> np.ndarray:
    """From counts by the parents' joint value and then by the feature's own."""
    prior, counts = ALPHA * counts.shape[-1], counts.astype(np.float64)
    own = (gammaln(counts + ALPHA) - gammaln(ALPHA)).sum(axis=-1)
    return (own + gammaln(prior) - gammaln(counts.sum(axis=-1) + prior)).sum(axis=-1)
