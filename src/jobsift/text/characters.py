"""What the tokenizer needs to know about each character, looked up for whole arrays at once."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

# MARK is an accent or an invisible character: it belongs to the character before it and changes no feature.
MARK, SPACE, BREAK, SYMBOL, DIGIT, UPPER, LOWER = range(1, 8)
CLASS_BITS = 3

_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_ALIKE = {
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("‒—―−", "–"),
    **dict.fromkeys("‘’‚´`", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("·●▪■◦○‣⁃∙►▶➢➤✓✔", "•"),
}
# Filled as characters turn up, since describing all of Unicode would take longer than a small run.
_table = np.zeros(0x110000, np.uint32)


def describe(text: str) -> NDArray[np.uint32]:
    """For each code point: its class in the low bits, and above them its form without case and accents."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    described = _table.take(codes)
    if not described.all():
        for code in set(codes[described == 0].tolist()):
            _table[code] = _describe(chr(code))
        described = _table.take(codes)
    return described


def _describe(character: str) -> int:
    category = unicodedata.category(character)
    plain = _ALIKE.get(character) or unicodedata.normalize("NFKD", character)[0]
    if character in _BREAKS:
        kind = BREAK
    elif character.isspace() or category == "Cc":
        kind = SPACE
    elif category[0] == "M" or category == "Cf" or "\U0001f3fb" <= character <= "\U0001f3ff":  # skin tones
        kind = MARK
    elif category[0] == "L":
        kind = UPPER if plain.isupper() else LOWER
    elif category[0] == "N":
        kind = DIGIT
    else:
        kind = SYMBOL
        # Emoji and icon fonts stand where bullets do.
        plain = (
            "•"
            if category == "Co" or (category == "So" and character >= "\u2190")
            else _ALIKE.get(character, character)
        )
    return ord(plain.lower()[0]) << CLASS_BITS | kind
