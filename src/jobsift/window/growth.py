"""Algorithm 2: segments grow from the peaks of the curves, until a threshold or another segment stops them."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobsift.text.lines import Mask
from jobsift.text.tokens import Indices
from jobsift.window.curves import Probabilities

UNKNOWN = 255

Thresholds = float | NDArray[np.float32]  # one for all types, or a column with one for each


class Seed(NamedTuple):
    """Where a segment starts to grow: at a peak, or to the right of a start phrase."""

    type: int
    word: int
    phrase_length: int = 0


def as_array(seeds: Sequence[Seed]) -> Indices:
    return np.fromiter(chain.from_iterable(seeds), np.int64).reshape(-1, len(Seed._fields))


def find_seeds(
    curves: Probabilities, bounds: Indices, phrases: Sequence[Seed] = (), peaks: int | None = 1, floor: float = 0.0
) -> Indices:
    """At most `peaks` seeds for each type and ad (None is any number), a row each, in the order in which they grow.

    A type's start phrases come first, in the order given, then its highest peak. Further peaks are the tops of the
    stretches in which the type leads. A peak that is not its type's first seed must reach `floor`.
    """
    kinds, size = curves.shape
    if not size:
        return as_array([])
    firsts = np.unique(bounds[bounds < size])
    tops = np.stack([_tops(curve, firsts) for curve in curves])
    types, words = np.repeat(np.arange(kinds), len(firsts)), tops.ravel()
    if peaks != 1:
        highest = curves.max(axis=0)
        leads = curves == highest
        changes = np.flatnonzero((leads[:, 1:] != leads[:, :-1]).any(axis=0)) + 1
        more = _tops(highest, np.union1d(changes, firsts))
        types, words = np.divmod(np.union1d(types * size + words, curves[:, more].argmax(axis=0) * size + more), size)
    found = np.concatenate([as_array(phrases), np.stack([types, words, 0 * words], axis=1)])
    types, words, lengths = found.T
    ads, heights = np.searchsorted(firsts, words, "right") - 1, np.where(lengths > 0, np.inf, curves[types, words])

    groups = ads * kinds + types
    order = np.lexsort((-heights, groups))
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    kept = order[(ranks == 0) | (ranks < (peaks or len(order))) & (heights[order] >= floor)]
    # A start phrase takes the turn of its type's highest peak.
    turns = np.where(lengths > 0, curves[types, tops[types, ads]], heights)
    seeds: Indices = found[kept[np.argsort(-turns[kept], kind="stable")]]
    return seeds


def _tops(curve: Probabilities, firsts: Indices) -> Indices:
    """The first highest point of each stretch, given where the stretches begin."""
    highest = np.repeat(np.maximum.reduceat(curve, firsts), np.diff(firsts, append=len(curve)))
    places = np.flatnonzero(curve == highest)
    return places[np.searchsorted(places, firsts)]


def grow(
    curves: Probabilities,
    bounds: Indices,
    seeds: Indices,
    left: Thresholds,
    right: Thresholds,
    joined: Mask,
    min_length: int = 0,
) -> NDArray[np.uint8]:
    """Each word's type, or UNKNOWN.

    A word that is `joined` to the one before it goes with it: a segment that enters a bullet list takes all of it,
    whatever the probabilities further in. No threshold stops a segment of fewer than `min_length` words
    from growing to the right.
    """
    size = curves.shape[1]
    opens, opens_ad = np.append(~joined, True), np.zeros(size + 1, np.bool_)
    opens_ad[bounds] = True
    # As bytes, the next stop in either direction is one call of `find`.
    low_left = curves < np.float32(left)
    left_stops = [row.tobytes() for row in low_left & opens[1:] | opens_ad[1:]]
    right_stops = [row.tobytes() + b"\1" for row in (curves < np.float32(right)) & opens[:-1] | opens_ad[:-1]]
    cuts, ad_ends = opens.tobytes(), opens_ad.tobytes()
    taken, types = bytearray(size + 1), bytearray([UNKNOWN]) * size

    def give(start: int, end: int, type: int) -> None:
        if start < end:
            taken[start:end] = b"\1" * (end - start)
            types[start:end] = type.to_bytes() * (end - start)

    # Start phrases are taken beforehand, so that no segment runs over the heading of the next.
    for type, word, phrase_length in seeds[seeds[:, 2] > 0].tolist():
        give(word, cuts.find(1, word + phrase_length), type)
    for type, word, phrase_length in zip(*seeds.T.tolist(), strict=True):
        start = end = cuts.find(1, word + (phrase_length or 1))
        if not phrase_length and taken[word] and taken[end]:  # the usual fate of a lesser peak
            continue
        if phrase_length:
            start = word
        elif not taken[word] and not low_left[type, word]:
            start = cuts.rfind(1, 0, word + 1)
            limit = left_stops[type].rfind(1, 0, start) + 1
            start = max(limit, taken.rfind(1, limit, start) + 1)
        least = min(start + min_length, ad_ends.find(1, end)) if start < end else end
        limit = right_stops[type].find(1, max(end, least))
        end = blocked if (blocked := taken.find(1, end, limit)) >= 0 else limit
        give(start, end, type)
    return np.frombuffer(types, np.uint8)
