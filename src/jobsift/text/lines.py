"""The layout of a text, read from its tokens: where sentences open, and where bullet lists run."""

import numpy as np
from numpy.typing import NDArray

from jobsift.text.characters import CLASS_BITS, DIGIT, LOWER, UPPER
from jobsift.text.tokens import GLUED, LINE, SPACED, Tokens

Mask = NDArray[np.bool_]


def opens_sentence(tokens: Tokens) -> Mask:
    """The first token of each line, of each sentence in it, and of each list item that was run into it."""
    singles = _singles(tokens)
    # A full stop after a number or a letter or two is seldom an end: "13. Gehalt", "z. B. Python", "Dr. Meier".
    abbreviates = tokens.is_word & (tokens.lengths <= 2)
    ends = _is_one_of(singles, "!?") | _is_one_of(singles, ".") & ~_before(abbreviates)
    could_open = (tokens.gaps == SPACED) & (tokens.classes != LOWER) & (tokens.classes != DIGIT)
    # Scrapers drop the space between paragraphs: "in our team.Your tasks".
    glued_on = (tokens.classes == UPPER) & _before(_before(tokens.classes == LOWER))
    opens: Mask = tokens.gaps >= LINE
    opens |= (could_open | glued_on) & _before(ends) | could_open & _is_one_of(singles, "•")
    return opens


def continues_list(tokens: Tokens) -> Mask:
    """Every token of a bullet list but its first. A list is a run of lines that open with a bullet or a number."""
    firsts = np.flatnonzero(tokens.gaps >= LINE)
    is_item = _is_bullet(tokens)[firsts]
    continues = np.repeat(is_item, np.diff(firsts, append=len(tokens.gaps)))
    numbered = tokens.classes[firsts] == DIGIT  # numbered headings often stand between bullet lists
    follows = is_item & _before(is_item) & (numbered == _before(numbered))
    follows &= np.diff(np.searchsorted(tokens.bounds, firsts, "right"), prepend=0) == 0  # within one text
    # A blank line parts two lists, unless the items around it are also set that far apart.
    tight = follows & (tokens.gaps[firsts] == LINE)
    continues[firsts] = tight | follows & ~_before(tight) & ~_after(tight)
    return continues


def _is_bullet(tokens: Tokens) -> Mask:
    singles = _singles(tokens)
    spaced, glued = _after(tokens.gaps == SPACED), _after(tokens.gaps == GLUED)
    number = (tokens.classes == DIGIT) & (tokens.lengths <= 2) & glued & _after(_is_one_of(singles, ".)") & spaced)
    letter_o = _is_one_of(singles, "o") & (tokens.classes == LOWER)  # what is left of Word's hollow bullet
    bullets: Mask = (
        _is_one_of(singles, "•")
        | _is_one_of(singles, "-–") & glued & _after(tokens.is_word)
        | (_is_one_of(singles, "-–*+>°→") | letter_o) & spaced
        | number
    )
    return bullets


def _singles(tokens: Tokens) -> NDArray[np.uint32]:
    """The code point of each token that is one character, and 0 for the others."""
    codes: NDArray[np.uint32] = (tokens.characters.take(tokens.first) >> CLASS_BITS) * (tokens.lengths == 1)
    return codes


def _is_one_of(singles: NDArray[np.uint32], characters: str) -> Mask:
    found: Mask = np.logical_or.reduce([singles == ord(character) for character in characters])
    return found


def _before(mask: Mask) -> Mask:
    return np.concatenate([[False], mask])[:-1]


def _after(mask: Mask) -> Mask:
    return np.concatenate([mask, [False]])[1:]
