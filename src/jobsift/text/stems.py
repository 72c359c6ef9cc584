"""Snowball stems, for any language that has a stemmer."""

from collections.abc import Iterable

import Stemmer

from jobsift.errors import InputError


def stem_words(words: Iterable[str], language: str) -> list[str]:
    """The lower-case stem of each word. `language` is an ISO 639-1 code."""
    try:
        # A stemmer is cheap to make and unsafe to share between threads. Its cache is slower than stemming.
        stemmer = Stemmer.Stemmer(language, 0)
    except (KeyError, UnicodeError):
        raise InputError(f"language must be the code of one with a Snowball stemmer, got {language!r}") from None
    stems: list[str] = stemmer.stemWords([word.lower() for word in words])
    return stems
