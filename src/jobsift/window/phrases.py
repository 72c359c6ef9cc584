"""The phrases with which sections start, such as "Your profile" or "<company> is a"."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import JaroWinkler

from jobsift.ad import Ad
from jobsift.text.tokens import Indices, tokenize
from jobsift.window.curves import Probabilities
from jobsift.window.growth import Seed
from jobsift.window.words import Words, spell

COMPANY = "<company>"
PHRASE_STEMS = 3
NAME_SIMILARITY = 0.85

_COMPANY_COLUMN = re.compile(
    r"(company|employer|(hiring)?[ _]?organi[sz]ation|firma|firmen|arbeitgeber|unternehmen)[ _.-]?(name)?", re.I
)
_NAME_CHARACTERS = 100
_CONTEXT_WORDS = 40

Opening = tuple[int, int, str]  # its first word, its length in words, and its stems


def openings(words: Words, ads: Sequence[Ad]) -> list[Opening]:
    """How each sentence opens: three stems, or fewer if it ends before. The company's name counts as one stem."""
    forms, firsts = words.forms.tolist(), np.flatnonzero(words.opens_sentence)
    sentences = list(pairwise([*firsts.tolist(), len(words)]))
    found = []
    for name, (first, last) in zip(_names(ads), pairwise(np.searchsorted(firsts, words.bounds)), strict=True):
        for start, end in sentences[first:last]:
            stems: list[str] = []
            word = start
            while word < end and len(stems) < PHRASE_STEMS:
                named = 0
                if name and words.spellings[forms[word]][0] == name[0][0]:
                    ahead = forms[word : min(word + len(name) + 1, end)]
                    named = _name_length([words.spellings[form] for form in ahead], name)
                stems.append(COMPANY if named else words.stems[forms[word]])
                word += named or 1
            found.append((start, word - start, " ".join(stems)))
    return found


def find_phrases(found: Sequence[Opening], phrases: Mapping[str, int]) -> list[Seed]:
    """The openings that are start phrases. `phrases` gives the type that each starts."""
    return [Seed(phrases[stems], word, length) for word, length, stems in found if stems in phrases]


def confirm(phrases: Sequence[Seed], curves: Probabilities, bounds: Indices, floor: float) -> list[Seed]:
    """The start phrases after which their type's mean probability reaches `floor`, the most probable first.

    "We offer" also opens sentences about a company's products.
    """
    ends = bounds[np.searchsorted(bounds, [phrase.word for phrase in phrases], "right")].tolist()
    means = {
        phrase: curves[phrase.type, phrase.word : min(phrase.word + _CONTEXT_WORDS, end)].mean()
        for phrase, end in zip(phrases, ends, strict=True)
    }
    return sorted((phrase for phrase in phrases if means[phrase] >= floor), key=lambda phrase: -means[phrase])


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
