"""From mentions to shares: each item once an ad, for each group.

A mention is an `item`, the `row` of its ad and a `need`. Packed into one integer and sorted, the mentions of an item
in an ad, a cluster and a group each lie in a run, so that tens of millions are counted without a hash table.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from jobsift.answers.sample import Groups
from jobsift.answers.statistics import Estimate, Integers, standard_difference, wilson

# How an ad names a skill, strongest first. The strongest mention in an ad is the one that counts.
NEEDS = ("required", "optional", "duties", "elsewhere")

_NEED_BITS, _PLACE_BITS = 2, 30
_SLICE, _THREADS = 200_000, 4


def tally(
    mentions: pl.DataFrame, groups: Groups, keep: Callable[[pl.DataFrame], pl.DataFrame], per_ad: bool
) -> pl.DataFrame:
    """A row for each item in each group that has it.

    `keep` is given the rows of some of the items at a time, and drops those that cannot matter, to save memory.
    With `per_ad`, the rows also give the mean number of the item's mentions in an ad.
    """
    return _in_threads(lambda packed: keep(_count(packed, groups, per_ad)), _slices(mentions, groups))


def strongest(mentions: pl.DataFrame, groups: Groups) -> pl.DataFrame:
    """Of each item's mentions in a counted ad, the one that counts."""
    rows = groups.ads["row"].to_numpy()

    def first_of_each(packed: NDArray[np.int64]) -> pl.DataFrame:
        item, place, need = _unpack(packed[_runs(packed >> _NEED_BITS)])
        return pl.DataFrame({"item": item, "row": rows[place], "need": need}).cast(mentions.schema)

    return _in_threads(first_of_each, _slices(mentions, groups))


def with_zeros(rows: pl.DataFrame, items: pl.Series, groups: Groups, indices: pl.Series) -> pl.DataFrame:
    """A row for each of these items in each of these groups, also where no ad has it."""
    grid = indices.to_frame("index").join(items.to_frame("item"), how="cross")
    missing = grid.join(rows, on=["index", "item"], how="anti")
    index = missing["index"].to_numpy()
    _, high = wilson(np.zeros(len(index)), groups.design.least[index], groups.design.critical[index])
    high_end = pl.Series(high, nan_to_null=True)
    unknown = {
        "others",
        "distinctiveness",
        "per_ad_low",
        "per_ad_high",
        *([] if groups.has_employers else ["employers"]),
    }
    zeros = missing.with_columns(pl.lit(None if name in unknown else 0).alias(name) for name in rows.columns[2:])
    zeros = zeros.with_columns(low=high_end * 0, high=high_end).select(rows.columns).cast(rows.schema)
    return pl.concat([rows.join(grid, on=["index", "item"], how="semi"), zeros])


def _in_threads(work: Callable[[NDArray[np.int64]], pl.DataFrame], slices: Iterator[NDArray[np.int64]]) -> pl.DataFrame:
    with ThreadPoolExecutor(min(pl.thread_pool_size(), _THREADS)) as pool:  # NumPy lets go of the interpreter
        return pl.concat(pool.map(work, slices), rechunk=False)


def _slices(mentions: pl.DataFrame, groups: Groups) -> Iterator[NDArray[np.int64]]:
    packed, size = np.empty(mentions.height, np.int64), 0
    for part in mentions.iter_slices(_SLICE):
        places = groups.places[part["row"].to_numpy()]
        keys = (part["item"].to_numpy().astype(np.int64) << _PLACE_BITS | places) << _NEED_BITS | part[
            "need"
        ].to_numpy()
        keys = keys[places >= 0]
        packed[size : size + len(keys)] = keys
        size += len(keys)
    packed = packed[:size]
    _sort(packed)
    shift = _PLACE_BITS + _NEED_BITS
    cuts = np.unique(np.searchsorted(packed, packed[_SLICE::_SLICE] >> shift << shift))
    for start, end in pairwise([0, *cuts[cuts > 0], size]):
        yield packed[start:end]


def _sort(packed: NDArray[np.int64]) -> None:
    """In place, with the lower and the upper half in a thread each."""
    if middle := len(packed) // 2:
        packed.partition(middle)
        with ThreadPoolExecutor(min(pl.thread_pool_size(), 2)) as pool:
            list(pool.map(np.ndarray.sort, (packed[:middle], packed[middle:])))


def _unpack(packed: NDArray[np.int64]) -> tuple[Integers, Integers, Integers]:
    pair = packed >> _NEED_BITS
    return pair >> _PLACE_BITS, pair & (1 << _PLACE_BITS) - 1, packed & (1 << _NEED_BITS) - 1


def _runs(*keys: Integers) -> Integers:
    """Where each run of equal keys begins."""
    begins = np.zeros(len(keys[0]), np.bool_)
    begins[:1] = True
    for key in keys:
        begins[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(begins)


def _count(packed: NDArray[np.int64], groups: Groups, per_ad: bool) -> pl.DataFrame:
    # Three levels of runs: an item in an ad, in a cluster, and in a group, which is a row of the result.
    ads = _runs(packed >> _NEED_BITS)
    item, place, need = _unpack(packed[ads])
    weights, cluster = groups.weights[place], groups.clusters[place]
    clusters = _runs(item, cluster)
    item, cluster = item[clusters], cluster[clusters]
    group = groups.cluster_groups[cluster]
    rows = _runs(item, group)
    item, group = item[rows], group[rows]

    design, sizes = groups.design, np.diff(clusters[rows], append=len(ads))
    raw = design.estimate(np.add.reduceat(weights, clusters), cluster, rows, group)
    share = Estimate(np.minimum(raw.mean, 1), raw.variance)
    effective = design.effective_size(share, group)
    low, high = wilson(share.mean, effective, design.critical[group])
    cells = np.repeat(np.arange(len(rows)) * len(NEEDS), sizes) + need
    needs = np.bincount(cells, weights, len(rows) * len(NEEDS)).reshape(-1, len(NEEDS)).T / design.totals[group]
    columns = {
        "index": group,
        "item": item.astype(np.uint32),
        "ads": sizes,
        "employers": np.add.reduceat(groups.named_clusters[cluster], rows, dtype=np.int64),
        "share": share.mean,
        "low": low,
        "high": high,
        **dict(zip(NEEDS, needs, strict=True)),
    }
    if per_ad:
        mentions = np.diff(ads, append=len(packed))
        mean = design.estimate(np.add.reduceat(weights * mentions, clusters), cluster, rows, group)
        half = design.critical[group] * np.sqrt(mean.variance)
        columns |= {"per_ad": mean.mean, "per_ad_low": np.maximum(mean.mean - half, 0), "per_ad_high": mean.mean + half}
    if groups.is_split:
        columns |= _against_the_others(share.mean, effective, item, group, groups)
    table = pl.DataFrame(columns, nan_to_null=True)
    return table if groups.has_employers else table.with_columns(employers=pl.lit(None, pl.Int64))


def _against_the_others(
    share: NDArray[np.float64], effective: NDArray[np.float64], item: Integers, group: Integers, groups: Groups
) -> dict[str, NDArray[np.float64]]:
    totals, items = groups.design.totals, _runs(item)
    having = share * totals[group]
    everywhere = np.repeat(np.add.reduceat(having, items), np.diff(items, append=len(item)))
    rest = totals.sum() - totals[group] if len(totals) > 1 else np.full(len(group), np.nan)
    others = np.clip((everywhere - having) / rest, 0, 1)
    # A single employer is described by its ads. The other groups are taken to be as clustered as this one.
    size = np.where(groups.design.clusters[group] > 1, effective, groups.design.most[group])
    return {"others": others, "distinctiveness": standard_difference(share, size, others, size * rest / totals[group])}
