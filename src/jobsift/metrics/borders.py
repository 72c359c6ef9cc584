"""How well the borders between sections are placed, whatever the sections are called.

Both sides are arrays with one entry for each gap between two words, true where a border stands.
"""

import numpy as np
from numpy.typing import NDArray

Borders = NDArray[np.bool_]


def window_size(gold: Borders) -> int:
    """Half the mean length of a gold segment, in words."""
    return max(round((len(gold) + 1) / (int(gold.sum()) + 1) / 2), 1)


def window_diff(gold: Borders, predicted: Borders, size: int) -> float:
    """The share of windows of `size` gaps in which the sides count differently (Pevzner and Hearst, 2002)."""
    return float(np.mean(_in_windows(gold, size) != _in_windows(predicted, size)))


def win_pr(gold: Borders, predicted: Borders, size: int) -> tuple[float, float]:
    """Precision and recall of borders, with partial credit for a near miss (Scaiano and Inkpen, 2012).

    The text is padded, so that each border lies in `size + 1` windows.
    """
    wanted, found = (_in_windows(np.pad(side, size), size + 1) for side in (gold, predicted))
    if not wanted.any() and not found.any():
        return 1.0, 1.0
    hits = int(np.minimum(wanted, found).sum())
    return hits / max(int(found.sum()), 1), hits / max(int(wanted.sum()), 1)


def _in_windows(borders: Borders, size: int) -> NDArray[np.int64]:
    running: NDArray[np.int64] = np.concatenate([[0], np.cumsum(borders)])
    return running[size:] - running[:-size]
