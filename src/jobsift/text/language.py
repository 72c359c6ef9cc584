"""Which language an ad is in, by its function words and its alphabet.

Only clear evidence counts against the languages a model knows: short, mixed and jargon-heavy text gets one of them.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jobsift.text.characters import CLASS_BITS, UPPER
from jobsift.text.tokens import Tokens, tokenize

UNDETERMINED = "und"
_CLEAR_WORDS = 6  # different function words of the other language; a kitchen ad borrows four or five from French
_CLEAR_LEAD = 2  # and so many times as many function words as the known languages have
_PARAGRAPH_WORDS = 16  # function words in a paragraph or so, which another alphabet beside it does not outweigh
_CLEAR_LETTERS = 12
_LATIN_END = 0x250
_ALPHABETS = {
    "ARABIC": "ar", "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "zh", "CYRILLIC": "ru", "DEVANAGARI": "hi",
    "ETHIOPIC": "am", "GEORGIAN": "ka", "GREEK": "el", "HANGUL": "ko", "HEBREW": "he", "HIRAGANA": "ja",
    "KATAKANA": "ja", "TAMIL": "ta", "THAI": "th",
}  # fmt: skip
_LOOKS_GERMAN = re.compile(r"[äöüß]|[aou]\u0308|\b(?:m/w|w/m)\b", re.IGNORECASE)
_SLOT_SHIFT = 64 - 18


class _FunctionWords:
    def __init__(self) -> None:
        lines = Path(__file__).with_name("function_words.txt").read_text(encoding="utf-8").splitlines()
        lists = dict(line.split(" ", 1) for line in lines if not line.startswith("#"))
        self.languages = list(lists)
        # Short words with capitals are more often initials, codes and product names: "DE", "LA", "Vi".
        longer = [" ".join(word for word in words.split() if len(word) > 2) for words in lists.values()]
        tokens = tokenize([f"{a} {b.title()} {b.upper()}" for a, b in zip(lists.values(), longer, strict=True)])
        self.keys, words = np.unique(tokens.keys, return_inverse=True)
        self.members = np.zeros((len(self.keys), len(lists)), np.int32)
        self.members[words, np.repeat(np.arange(len(lists)), np.diff(tokens.bounds))] = 1
        self.slots = np.zeros(1 << 64 - _SLOT_SHIFT, np.int16)
        self.slots[self.keys >> _SLOT_SHIFT] = np.arange(len(self.keys))

    def find(self, tokens: Tokens) -> list[NDArray[np.int16]]:
        """For each text, the rows of `members` for its function words."""
        rows = self.slots.take((tokens.keys >> _SLOT_SHIFT).astype(np.intp))
        hits = np.flatnonzero(self.keys.take(rows) == tokens.keys)
        found, bounds = rows[hits], np.searchsorted(hits, tokens.bounds).tolist()
        return [found[start:end] for start, end in pairwise(bounds)]


@cache
def _function_words() -> _FunctionWords:
    return _FunctionWords()


def detect_language(text: str) -> str:
    """The likeliest of all the languages with a word list."""
    return detect_languages([text], tokenize([text]), frozenset(_function_words().languages))[0]


def detect_languages(texts: Sequence[str], tokens: Tokens, known: frozenset[str]) -> list[str]:
    """An ISO 639-1 code for each text: one of `known`, unless the text is clearly in another language."""
    words = _function_words()
    # English first: it is the best guess for text that is all jargon.
    preferred = sorted(known, key=lambda language: (language != "en", language))
    can_judge = known <= {*words.languages, *_ALPHABETS.values()}
    not_latin = np.flatnonzero(
        (tokens.characters[tokens.first] >> CLASS_BITS >= _LATIN_END) & (tokens.classes >= UPPER)
    )
    has_other_letters = (np.diff(np.searchsorted(not_latin, tokens.bounds)) > 0).tolist()
    languages = []
    for index, rows in enumerate(words.find(tokens)):
        members = words.members.take(rows, axis=0)
        counts = dict(zip(words.languages, members.sum(axis=0).tolist(), strict=True))
        if counts["de"] == counts["en"] and _LOOKS_GERMAN.search(texts[index]):  # a title, or a list of keywords
            counts["de"] += 1
        best, best_known = max(counts, key=counts.__getitem__), max(preferred, key=lambda code: counts.get(code, 0))
        if not can_judge:
            languages.append(best_known)
        elif best not in known and _is_clear(words, rows, best, known):
            languages.append(best)
        elif has_other_letters[index] and counts.get(best_known, 0) < _PARAGRAPH_WORDS:
            languages.append(_by_alphabet(tokens, index) or best_known)
        else:
            languages.append(best_known)
    return languages


def _is_clear(words: _FunctionWords, rows: NDArray[np.int16], language: str, known: frozenset[str]) -> bool:
    """Words that both sides have speak for neither."""
    members = words.members[rows].astype(np.bool_)
    other = members[:, words.languages.index(language)]
    own = members[:, [code in known for code in words.languages]].any(axis=1)
    return (
        len(set(rows[other & ~own].tolist())) >= _CLEAR_WORDS
        and (other & ~own).sum() >= _CLEAR_LEAD * (own & ~other).sum()
    )


def _by_alphabet(tokens: Tokens, text: int) -> str | None:
    """The likeliest language of a text that is mostly not in Latin letters."""
    first = tokens.first[tokens.of(text)]
    characters = tokens.characters[first[0] : first[-1] + tokens.lengths[tokens.bounds[text + 1] - 1]]
    letters = characters[characters & (1 << CLASS_BITS) - 1 >= UPPER] >> CLASS_BITS
    other = letters[letters >= _LATIN_END]
    if len(other) < max(_CLEAR_LETTERS, 0.6 * len(letters)):
        return None
    names = (unicodedata.name(chr(code), "?").split()[0] for code in other[:200].tolist())
    counts = Counter(_ALPHABETS.get(name, UNDETERMINED) for name in names)
    return "ja" if counts["ja"] else counts.most_common(1)[0][0]
