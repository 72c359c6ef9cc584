"""Cuts ads into the pieces that the network reads as one: lines and sentences, or parts of long ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobsift.text.tokens import GLUED, LINE, Indices, tokenize

PIECE = 16  # tokens at most
_MOST_PIECES = 12_500  # in an ad. More come only from junk such as a wall of bullets, and would take gigabytes
*_STOPS, _BULLET = tokenize([". ! ? : •"]).keys


class Pieces(NamedTuple):
    members: Indices  # a row a piece: its tokens, with the last one repeated to fill the row
    weights: NDArray[np.float32]  # of each member in a sum over its piece; 0 for a repeat
    owners: Indices  # each token's piece


def find_pieces(keys: NDArray[np.uint64], gaps: NDArray[np.uint8], is_last: NDArray[np.bool_]) -> Pieces:
    """The pieces of several ads, each of which ends at a token that `is_last`."""
    places, ads = np.arange(len(keys)), np.flatnonzero(np.roll(is_last, 1))
    starts = (gaps >= LINE) | (keys == _BULLET) | np.roll(np.isin(keys, _STOPS), 1) & (gaps != GLUED)
    starts &= np.repeat(np.add.reduceat(starts, ads) <= _MOST_PIECES, np.diff(ads, append=len(keys)))
    starts[ads] = True
    starts = (places - np.maximum.accumulate(places * starts)) % PIECE == 0
    first = np.flatnonzero(starts)
    sizes, columns = np.diff(first, append=len(keys))[:, None], np.arange(PIECE)
    weights = (columns < sizes) / np.sqrt(sizes + 1, dtype=np.float32)
    return Pieces(first[:, None] + np.minimum(columns, sizes - 1), weights, np.cumsum(starts) - 1)
