"""Tokens with offsets, for a whole batch of texts at once.

A token is a run of letters, a run of digits or one other character. Words that a scraper glued together come apart
at the change of case ("skillsAbility", "SQLExperience").
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jobsift.text.characters import BREAK, CLASS_BITS, DIGIT, LOWER, MARK, SYMBOL, UPPER, describe

Indices = NDArray[np.int64]

# What stands between a token and the one before it. A text's first token follows a PARAGRAPH.
GLUED, SPACED, LINE, PARAGRAPH = range(4)

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SEPARATOR = "\n\n"


@dataclass(slots=True)
class Tokens:
    """The tokens of several texts, one array for each property. Text i has tokens `bounds[i]:bounds[i + 1]`."""

    bounds: Indices
    starts: Indices  # in the token's own text
    ends: Indices
    gaps: NDArray[np.uint8]
    classes: NDArray[np.uint8]  # of the first character
    keys: NDArray[np.uint64]  # equal for equal spellings, accents aside
    characters: NDArray[np.uint32]  # as `describe` gives them, marks left out
    first: Indices  # the token's place in `characters`
    lengths: Indices

    def of(self, text: int) -> slice:
        return slice(self.bounds[text], self.bounds[text + 1])

    @property
    def is_word(self) -> NDArray[np.bool_]:
        return self.classes >= DIGIT

    def spellings(self, which: Indices, width: int) -> NDArray[np.uint32]:
        """The described characters of these tokens, a row each, padded with 0 or cut in the middle to `width`."""
        lengths, columns = self.lengths[which, None], np.arange(width)
        offsets = columns + (columns >= width // 2) * np.maximum(lengths - width, 0)
        return self.characters.take(self.first[which, None] + offsets, mode="clip") * (columns < lengths)


def tokenize(texts: Sequence[str]) -> Tokens:
    joined = _SEPARATOR.join(["", *texts, ""])
    characters = describe(joined)
    classes: NDArray[np.uint8] = characters.astype(np.uint8) & np.uint8((1 << CLASS_BITS) - 1)
    # A carriage return before a line feed is not a second line break.
    skipped = np.flatnonzero(classes == MARK)
    if "\r\n" in joined:
        returns = characters[:-1] == describe("\r")[0]
        skipped = np.union1d(skipped, np.flatnonzero(returns & (characters[1:] == describe("\n")[0])))
    origins = np.cumsum([len(_SEPARATOR), *(len(text) + len(_SEPARATOR) for text in texts)])
    marks = classes[skipped] == MARK
    characters, classes = np.delete(characters, skipped), np.delete(classes, skipped)

    first, last = _borders(classes)
    places = skipped - np.arange(len(skipped))  # where each skipped character stood among the remaining ones
    starts = first + np.searchsorted(places, first, "right")
    ends = last + 1 + np.searchsorted(places, last, "right")
    if marks.any():
        trailing = places[marks]
        ends += np.searchsorted(trailing, last + 1, "right") - np.searchsorted(trailing, last + 1, "left")
    bounds = np.searchsorted(starts, origins)
    origin = np.repeat(origins[:-1], np.diff(bounds))
    lengths = last + 1 - first
    gaps = _gaps(classes, first, last)
    return Tokens(
        bounds, starts - origin, ends - origin, gaps, classes[first], _keys(characters, first, lengths), characters,
        first, lengths,
    )  # fmt: skip


def _borders(classes: NDArray[np.uint8]) -> tuple[Indices, Indices]:
    """The first and the last character of each token."""
    lower, upper, digit = classes == LOWER, classes == UPPER, classes == DIGIT
    continues = np.zeros(len(classes) + 1, np.bool_)
    continues[1:-1] = lower[1:] & (classes[:-1] >= UPPER) | upper[1:] & upper[:-1] | digit[1:] & digit[:-1]
    continues[2:-3] &= ~(upper[:-4] & upper[1:-3] & upper[2:-2] & lower[3:-1] & lower[4:])
    visible = classes >= SYMBOL
    return np.flatnonzero(visible & ~continues[:-1]), np.flatnonzero(visible & ~continues[1:])


def _gaps(classes: NDArray[np.uint8], first: Indices, last: Indices) -> NDArray[np.uint8]:
    breaks = np.bincount(np.searchsorted(first, np.flatnonzero(classes == BREAK)), minlength=len(first) + 1)[:-1]
    gaps: NDArray[np.uint8] = (SPACED + np.minimum(breaks, 2)).astype(np.uint8)
    gaps[1:] *= first[1:] != last[:-1] + 1
    return gaps


def _keys(characters: NDArray[np.uint32], first: Indices, lengths: Indices) -> NDArray[np.uint64]:
    """A polynomial hash of each token, from the running sum over the whole batch."""
    powers, inverses = _powers(len(characters))
    sums = np.cumsum(characters * powers[: len(characters)])
    keys: NDArray[np.uint64] = (sums[first + lengths - 1] - sums[first - 1]) * inverses[first] * _MULTIPLIER
    return keys


_known_powers: NDArray[np.uint64] = np.ones((2, 0), np.uint64)


def _powers(count: int) -> NDArray[np.uint64]:
    """At least `count` powers of the multiplier and of its inverse, modulo 2**64."""
    global _known_powers
    if (powers := _known_powers).shape[1] < count:
        bases = np.array([[_MULTIPLIER], [pow(int(_MULTIPLIER), -1, 1 << 64)]], np.uint64)
        _known_powers = powers = np.cumprod(np.broadcast_to(bases, (2, count + count // 4)), axis=1, dtype=np.uint64)
    return powers
