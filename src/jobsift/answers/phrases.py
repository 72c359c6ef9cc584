"""A phrase as a pattern that knows inflections and German compounds."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from jobsift.errors import InputError

_SHORTEST_INFLECTED = 4  # "car" is not the stem of "cared", so three letters take only a plural s
_MAX_CHARACTERS = 500
_BETWEEN_WORDS = r"[\s\-‐‑–]+"
_SOFT_HYPHEN = "\u00ad"
_LETTER = rf"[\w\u0300-\u036f{_SOFT_HYPHEN}]"
# Swiss and keyboard spellings, and accents as separate characters.
_SPELLINGS = {"ä": "(?:ä|ae|a\u0308)", "ö": "(?:ö|oe|o\u0308)", "ü": "(?:ü|ue|u\u0308)", "ß": "(?:ß|ss)"}
_SPELLINGS |= {"ae": _SPELLINGS["ä"], "oe": _SPELLINGS["ö"], "ue": _SPELLINGS["ü"], "ss": _SPELLINGS["ß"]}


class Phrase:
    """Words in order, or several such alternatives with "|" between them. "*" stands for any letters."""

    def __init__(self, text: str, exact: bool = False) -> None:
        if len(text) > _MAX_CHARACTERS:
            raise InputError(f"a phrase must have at most {_MAX_CHARACTERS} characters, got {len(text):,}")
        self.text, self._exact = text.strip(), exact
        parts = unicodedata.normalize("NFC", text).split("|")
        self._alternatives = [re.findall(r"[^\s\-‐‑–]+", part) for part in parts]
        words = [word for alternative in self._alternatives for word in alternative or [""]]
        if not all(word.strip("*") for word in words) or any("*" in word.strip("*") for word in words):
            raise InputError(f"a phrase must have words, with * only at a word's beginning or end, got {text!r}")
        self._patterns: dict[str | None, re.Pattern[str]] = {}

    @property
    def clue(self) -> str:
        """A quick pattern, in a syntax that Polars shares, which each ad that has the phrase matches."""
        longest = (max((word.strip("*").lower() for word in words), key=len) for words in self._alternatives)
        forms = (form for word in longest for rules in _inflections().values() for form in _forms(word, rules))
        return "(?i)" + "|".join(dict.fromkeys(forms))

    def find(self, text: str, language: str | None) -> Iterator[re.Match[str]]:
        """The matches, as whole words."""
        if language not in self._patterns:
            rules = {} if self._exact else _inflections().get(language or "", {})
            options = (_BETWEEN_WORDS.join(_word(word, rules) for word in words) for words in self._alternatives)
            self._patterns[language] = re.compile("|".join(options), re.IGNORECASE)
        return self._patterns[language].finditer(text)


@cache
def _inflections() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files(__package__) / "inflections.toml").read_text(encoding="utf-8"))


def _word(word: str, rules: dict[str, Any]) -> str:
    base = word.strip("*")
    is_cased = len(base) <= 2 and not base.islower()  # IT is not "it", and Go is not "go"
    plain, *changed = [f"(?-i:{re.escape(base)})"] if is_cased else _forms(base.lower(), rules)
    inflects = base.isalpha() and len(base) >= _SHORTEST_INFLECTED
    endings = rules.get("endings", []) if inflects else ["s"] if rules and len(base) == 3 else []
    in_compounds = inflects and len(base) >= rules.get("compounds_from", _MAX_CHARACTERS)
    # Bounded, so that a scraper's endless word cannot make the search quadratic.
    before = f"{_LETTER}{{0,40}}?" if in_compounds or word.startswith("*") else ""
    after = f"{_LETTER}*" if in_compounds or word.endswith("*") else f"(?:{'|'.join([*endings, ''])})"
    opening = f"(?<!{_LETTER})" if before or base[0].isalnum() else ""
    closing = rf"(?!{_LETTER}|\+\+|#)" if base[-1].isalnum() else ""  # C is not C++ or C#
    return f"{opening}{before}(?:{'|'.join([plain + after, *changed])}){closing}"


def _forms(word: str, rules: dict[str, Any]) -> list[str]:
    """The word, and the inflected forms that do not begin with it."""
    forms = [_spelled(word)]
    if word.isalpha() and len(word) >= _SHORTEST_INFLECTED:
        for old, new in rules.get("changes", ()):
            if end := re.search(f"(?:{old})$", word):
                forms.append(_spelled(word[: end.start()]) + end.expand(new))
    return forms


def _spelled(word: str) -> str:
    return f"{_SOFT_HYPHEN}?".join(_SPELLINGS.get(part, re.escape(part)) for part in re.findall("ae|oe|ue|ss|.", word))
