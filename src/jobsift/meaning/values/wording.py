"""The wording of all languages, read from the TOML files beside this one."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files

WORDING: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
for _language in ("en", "de"):
    _source = (files(__package__) / f"{_language}.toml").read_text(encoding="utf-8")
    for _table, _entries in tomllib.loads(_source).items():
        for _key, _patterns in _entries.items():
            WORDING[_table][_key] += _patterns

# Not \b: a unit may be glued to its number ("3years", "4800EUR").
WORD_START, WORD_END = r"(?<![^\W\d])", r"(?![^\W\d])"
# For patterns that may also begin or end with a sign ("/hour", "US$").
_START, _END = rf"(?:{WORD_START}|(?!\w))", rf"(?:{WORD_END}|(?<!\w))"
_PLAIN = {"*": " ", "ﬁ": "fi", "ﬂ": "fl"} | dict.fromkeys("\\\xad\u200b", "")
_PLAIN |= dict.fromkeys("’‘´`", "'") | dict.fromkeys("‐‑‒–—―−", "-")
_FANCY = re.compile(f"[{re.escape(''.join(_PLAIN))}]")


def plain(text: str) -> str:
    """The text in lower case, with one kind of space, dash and apostrophe, and without Markdown's marks."""
    return " ".join(folded(text).split())


def folded(text: str) -> str:
    """As `plain`, but with the white space as it is."""
    if text.isascii():
        return text.replace("*", " ").replace("\\", "").replace("`", "'").lower()
    return _FANCY.sub(lambda match: _PLAIN[match[0]], unicodedata.normalize("NFC", text)).lower()


def any_of(table: str, *keys: str) -> str:
    """A pattern for any entry under these keys, or under all."""
    return _either(pattern for key in keys or WORDING[table] for pattern in WORDING[table][key])


def whole(pattern: str) -> str:
    """The pattern, but not as a part of a word."""
    return f"{_START}{pattern}{_END}"


class Choice:
    """Finds which key of a table a text names."""

    def __init__(self, table: str) -> None:
        self._keys = list(WORDING[table])
        self._pattern = re.compile(whole(_either(f"({any_of(table, key)})" for key in self._keys)))

    def all(self, text: str) -> list[str]:
        return [self._keys[(match.lastindex or 0) - 1] for match in self._pattern.finditer(text)]

    def first(self, text: str) -> str | None:
        return self._key(self._pattern.search(text))

    def at(self, text: str, start: int) -> str | None:
        return self._key(self._pattern.match(text, start))

    def _key(self, match: re.Match[str] | None) -> str | None:
        return self._keys[(match.lastindex or 0) - 1] if match else None


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"
