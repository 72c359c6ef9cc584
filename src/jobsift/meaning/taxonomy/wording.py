"""The word lists of all languages, read from the TOML files beside this one."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any


def listed(table: str, key: str) -> list[str]:
    return [word for language in _languages() for word in language.get(table, {}).get(key, "").split()]


def pairs(table: str, key: str) -> dict[str, str]:
    """A list of entries like "old>new"."""
    return dict(pair.split(">") for pair in listed(table, key))


def rows(name: str) -> Iterator[list[str]]:
    """The rows of a bundled table, without its header."""
    for line in _read(name).splitlines()[1:]:
        yield line.split("\t")


@cache
def _languages() -> list[dict[str, Any]]:
    return [tomllib.loads(_read(f"{language}.toml")) for language in ("en", "de")]


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
