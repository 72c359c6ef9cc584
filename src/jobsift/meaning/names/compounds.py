"""Compounds that share a part: "Finanz- und Lohnbuchhaltung", "Datenanalyse und -visualisierung"."""

import re
from collections.abc import Iterator

from jobsift.meaning.names.words import table

HYPHENS = frozenset("-‐‑–")
_REACH = 120
_SHORTEST_PART = 3

_HYPHEN = "[-‐‑–]"
_LETTERS = r"[\w\u0300-\u036f\u00ad+#]+"
_AND = "|".join(map(re.escape, table("phrases")["conjunctions"]))
_BETWEEN = rf"(?:\s*[,/&]\s*(?:(?:{_AND})\s+)?|\s+(?:{_AND})\s+)"
_AHEAD = re.compile(
    rf"{_HYPHEN}(?:{_BETWEEN}{_LETTERS}{_HYPHEN}(?!\w)){{0,8}}{_BETWEEN}({_LETTERS}(?:{_HYPHEN}{_LETTERS})*)",
    re.IGNORECASE,
)
_PAIR = re.compile(rf"({_LETTERS}){_HYPHEN}{_BETWEEN}({_LETTERS}(?:{_HYPHEN}{_LETTERS})*)", re.IGNORECASE)
_BEHIND = re.compile(
    rf"(?<!\S)(\w[\w\u0300-\u036f\u00ad-]*)(?:{_BETWEEN}{_HYPHEN}{_LETTERS}){{0,8}}{_BETWEEN}{_HYPHEN}$", re.IGNORECASE
)


def word_ahead(text: str, hyphen: int) -> str | None:
    """The compound whose end a dangling hyphen stands for."""
    found = _AHEAD.match(text, hyphen, hyphen + _REACH)
    return found[1] if found else None


def word_behind(text: str, hyphen: int) -> str | None:
    """The compound whose start a leading hyphen stands for."""
    if not (text[hyphen - 1 : hyphen] in " /" and text[hyphen + 1 : hyphen + 2].islower()):
        return None  # inside a word, or a bullet
    found = _BEHIND.search(text, max(hyphen - _REACH, 0), hyphen + 1)
    return found[1] if found and "\n" not in found[0] else None


def halves(phrase: str) -> list[tuple[int, int]]:
    """Where the two compounds stand, if the phrase is a pair that shares its end."""
    found = _PAIR.fullmatch(phrase) if len(phrase) <= _REACH else None
    return [found.span(1), found.span(2)] if found else []


def splits(words: list[str]) -> Iterator[tuple[str, str]]:
    """Where a compound may divide, from left to right. Its writer's hyphens, if any, say where."""
    if len(words) > 1:
        for cut in range(1, len(words)):
            yield " ".join(words[:cut]) + " ", " " + " ".join(words[cut:])
    else:
        for word in words:
            for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
                yield word[:cut], word[cut:]
