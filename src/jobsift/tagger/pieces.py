"""Cuts ads into the pieces that the network reads as one: lines and sentences, or parts of long ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobsift.text.tokens import GLUED, LINE, Indices, tokenize

PIECE = 16  # tokens at most
*_STOPS, _BULLET = tokenize([". ! ? : •"]).keys


class Pieces(NamedTuple):
    members: Indices  # a row a piece: its tokens, with the last one repeated to fill the row
    weights: NDArray[np.float32]  # of each member in a sum over its piece; 0 for a repeat
    owners: Indices  # each token's piece


def find_pieces(keys: NDArray[np.uint64], gaps: NDArray[np.uint8]) -> Pieces:
    """An ad's first token must have the gap of a new line, so that no piece reaches into the next ad."""
    places = np.arange(len(keys))
    starts = (gaps >= LINE) | (keys == _BULLET) | np.roll(np.isin(keys, _STOPS), 1) & (gaps != GLUED)
    starts = (places - np.maximum.accumulate(places * starts)) % PIECE == 0
    first = np.flatnonzero(starts)
    sizes, columns = np.diff(first, append=len(keys))[:, None], np.arange(PIECE)
    weights = (columns < sizes) / np.sqrt(sizes + 1, dtype=np.float32)
    return Pieces(first[:, None] + np.minimum(columns, sizes - 1), weights, np.cumsum(starts) - 1)
