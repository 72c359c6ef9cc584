"""What a column's name says about it. The German and English words are in names.json."""

import json
import re
from functools import lru_cache
from pathlib import Path

_WORDS = json.loads(Path(__file__).with_name("names.json").read_text(encoding="utf-8"))
TEXT = frozenset(_WORDS["text"])  # the ad, or most of it
ID = tuple(_WORDS["id"])  # best first
TITLE = frozenset(_WORDS["title"])
ADS = frozenset(_WORDS["ads"])  # a list of ads, or one of its elements
KNOWN = TEXT | TITLE | set(ID)
MAIN_RANK = 0.5
# These match anywhere in a name.
PART, MAYBE_PART, MAYBE_TEXT, NO_PART = (
    re.compile("|".join(_WORDS[role])) for role in ("part", "maybe_part", "maybe_text", "no_part")
)


@lru_cache(maxsize=4096)
def plain(name: object) -> str:
    """One spelling for "Job ID", "job_id" and "jobId"."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def names_text(name: object) -> bool:
    """Whether a column of this name holds the ad or a part of it."""
    spelling = plain(name)
    return spelling in TEXT or bool(PART.search(spelling) and not NO_PART.search(spelling))


def rank(name: object) -> float | None:
    """Where a part with this name stands in an ad: company, main text, tasks, requirements, offer."""
    spelling = plain(name)
    if spelling in TEXT:
        return MAIN_RANK
    return next((place for place, words in enumerate(_WORDS["order"]) if any(word in spelling for word in words)), None)
