"""The word lists of de.toml and en.toml. They apply together, since German ads are full of English."""

import tomllib
from importlib.resources import files

_LANGUAGES = [
    tomllib.loads((files(__package__) / f"{language}.toml").read_text(encoding="utf-8")) for language in ("de", "en")
]


def table(name: str) -> dict[str, list[str]]:
    """A table of both files, each entry split into its words."""
    merged: dict[str, list[str]] = {}
    for language in _LANGUAGES:
        for key, words in language.get(name, {}).items():
            merged.setdefault(key, []).extend(words.split())
    return merged
