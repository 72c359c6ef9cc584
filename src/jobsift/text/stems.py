"""Snowball stems, for any language that has a stemmer."""

import threading
from collections.abc import Iterable
from functools import cache

import Stemmer

from jobsift.errors import InputError

_REMEMBERED = 200_000


def stem_words(words: Iterable[str], language: str) -> list[str]:
    """The lower-case stem of each word. `language` is an ISO 639-1 code."""
    return list(map(_stems(language).__getitem__, words))


class _Stems(dict[str, str]):
    """Stems by word. Looking one up is several times as fast as the stemmer, and as the stemmer's own cache."""

    def __init__(self, language: str) -> None:
        self._stemmer = Stemmer.Stemmer(language, 0)
        self._lock = threading.Lock()  # a stemmer has state

    def __missing__(self, word: str) -> str:
        if len(self) >= _REMEMBERED:
            self.clear()
        with self._lock:
            stem: str = self._stemmer.stemWord(word.lower())
        self[word] = stem
        return stem


@cache
def _stems(language: str) -> _Stems:
    try:
        return _Stems(language)
    except (KeyError, UnicodeError):
        raise InputError(f"language must be the code of one with a Snowball stemmer, got {language!r}") from None
