"""Terms, and the parts of an ad in which they count."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

from jobsift.ad import Ad, Skill

# A word with its accents and soft hyphens, or a name that would fall apart: CI/CD, .NET, Ph.D, Node.js, R&D, C++.
TERM = re.compile(
    r"([A-Z]{2}/[A-Z]{2}\b|(?<![\w.])\.NET\b|(?i:Ph\.D|[BM]\.Sc)\b"
    r"|[^\W_]+(?:[\u0300-\u036f\xad]+[^\W_]*)*(?:\.js\b|['’]s\b|&[A-Z]\b|\+\+|(?<=\b[CcFf])#)?)"
)
# What may stand between two terms of one phrase.
JOINERS = frozenset(" -\xa0\u2010\u2011")
# Skills named there are what the company sells or offers to teach.
_SKIPPED_SECTIONS = ("company", "offer", "other")


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word's spelling in the vocabulary. Case counts in the shortest words only: IT is not "it"."""
    if len(word) <= 2 and word.isalpha() and word.isupper():
        return word
    return normalize("NFC", word.casefold().replace("\xad", "").replace("’", "'"))


def stretches(ad: Ad, labelled: Sequence[Skill] = ()) -> list[tuple[int, int]]:
    """Where skills are looked for: in the job and its requirements, or everywhere if the ad has no sections.

    A section in which `labelled` skills start counts too, whatever its label.
    """
    if not ad.sections:
        return [(0, len(ad.text or ""))]
    return [
        (section.start, section.end)
        for section in ad.sections
        if section.label not in _SKIPPED_SECTIONS
        or any(section.start <= skill.start < section.end for skill in labelled)
    ]
