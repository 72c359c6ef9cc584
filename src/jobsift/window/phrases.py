"""The phrases with which sections start, such as "Your profile" or "<company> is a"."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import JaroWinkler

from jobsift.ad import Ad
from jobsift.text.tokens import Indices, tokenize
from jobsift.window.curves import Probabilities
from jobsift.window.growth import Seed, as_array
from jobsift.window.words import Words, spell

COMPANY = "<company>"
PHRASE_STEMS = 3
NAME_SIMILARITY = 0.85

_COMPANY_COLUMN = re.compile(
    r"(company|employer|(hiring)?[ _]?organi[sz]ation|firma|firmen|arbeitgeber|unternehmen)[ _.-]?(name)?", re.I
)
_NAME_CHARACTERS = 100
_SAME_LETTERS = 2
_CONTEXT_WORDS = 40


class Openings(NamedTuple):
    """An entry for each sentence."""

    firsts: Indices
    lengths: Indices  # in words
    phrases: list[str]


def openings(words: Words, ads: Sequence[Ad]) -> Openings:
    """How each sentence opens: three stems, or fewer if it ends before. The company's name counts as one stem."""
    firsts = np.flatnonzero(words.opens_sentence)
    ends = np.append(firsts, len(words))[1:]
    lengths = np.minimum(ends - firsts, PHRASE_STEMS)
    forms = words.forms[np.minimum(firsts + np.arange(PHRASE_STEMS)[:, None], ends - 1)]
    stems = np.array([*words.stems, ""], object)[np.where(np.arange(PHRASE_STEMS)[:, None] < lengths, forms, -1)]
    phrases = list(map(str.rstrip, map(" ".join, zip(*stems.tolist(), strict=True))))

    # Comparing names is slow, so it is tried only where a word starts as the name does.
    names, owners = _names(ads), np.searchsorted(words.bounds, firsts, "right") - 1
    wanted = np.array([name[0] if name else "" for name in names], f"U{_SAME_LETTERS}")[owners]
    alike = np.array(words.spellings, object)[forms].astype(f"U{_SAME_LETTERS}") == wanted
    for sentence in np.flatnonzero(alike.any(axis=0)).tolist():
        name = names[owners[sentence]]
        lengths[sentence], phrases[sentence] = _with_company(words, firsts[sentence], ends[sentence], name)
    return Openings(firsts, lengths, phrases)


def find_phrases(found: Openings, phrases: Mapping[str, int]) -> list[Seed]:
    """The openings that are start phrases. `phrases` gives the type that each starts."""
    known = compress(range(len(found.phrases)), map(phrases.__contains__, found.phrases))
    return [Seed(phrases[found.phrases[at]], found.firsts.item(at), found.lengths.item(at)) for at in known]


def confirm(phrases: Sequence[Seed], curves: Probabilities, bounds: Indices, floor: float) -> list[Seed]:
    """The start phrases after which their type's mean probability reaches `floor`, the most probable first.

    "We offer" also opens sentences about a company's products.
    """
    if not phrases:
        return []
    types, starts, _ = as_array(phrases).T
    ends = bounds[np.searchsorted(bounds, starts, "right")]
    places = starts[:, None] + np.arange(_CONTEXT_WORDS)
    inside = places < ends[:, None]
    means = curves[types[:, None], places * inside].mean(axis=1, where=inside)
    return [phrases[place] for place in np.argsort(-means, kind="stable")[: np.count_nonzero(means >= floor)].tolist()]


def _with_company(words: Words, first: int, end: int, name: list[str]) -> tuple[int, str]:
    forms = words.forms[first : min(first + PHRASE_STEMS * (len(name) + 1), end)].tolist()
    stems: list[str] = []
    used = 0
    while used < len(forms) and len(stems) < PHRASE_STEMS:
        named = 0
        if words.spellings[forms[used]][:_SAME_LETTERS] == name[0][:_SAME_LETTERS]:
            named = _name_length([words.spellings[form] for form in forms[used : used + len(name) + 1]], name)
        stems.append(COMPANY if named else words.stems[forms[used]])
        used += named or 1
    return used, " ".join(stems)


def _names(ads: Sequence[Ad]) -> list[list[str]]:
    """The words of each ad's company, spelled as the words of its text are."""
    tokens = tokenize([_company(ad)[:_NAME_CHARACTERS] for ad in ads])
    words = np.flatnonzero(tokens.is_word)
    spellings = spell(tokens, words)
    return [spellings[first:last] for first, last in pairwise(np.searchsorted(words, tokens.bounds))]


def _company(ad: Ad) -> str:
    for column, value in ad.meta.items():
        name = value.get("name") if isinstance(value, dict) else value
        if name and isinstance(name, str) and _COMPANY_COLUMN.fullmatch(str(column)):
            return name
    return ""


def _name_length(ahead: list[str], name: list[str]) -> int:
    """How many of these words spell the name best, or 0. Ads often drop or add a word such as "GmbH"."""
    wanted = " ".join(name)
    similarity, length = max(
        (JaroWinkler.similarity(" ".join(ahead[:length]), wanted), length) for length in range(1, len(ahead) + 1)
    )
    return length if similarity >= NAME_SIMILARITY else 0
