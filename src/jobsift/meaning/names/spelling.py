"""Words without their case, typography and inflection."""

import re
import unicodedata

from jobsift.meaning.names.memo import memoized
from jobsift.meaning.names.words import table

_SPELLING = table("spelling")
_INFLECTION = table("inflection")
_ADJECTIVE = tuple(_INFLECTION["adjective"])
_SAME_LETTERS = [pair.split(">") for pair in _SPELLING["same_letters"]]
_SAME_WORDS = dict.fromkeys(_SPELLING["ignored"], "") | dict(pair.split(">") for pair in _SPELLING["same_words"])
_KEPT = frozenset(_SPELLING["kept"])
_FUNCTION_WORDS = frozenset([*_SAME_WORDS, *table("phrases")["links"]])
_ENDINGS = dict(pair.split(">") for pair in _INFLECTION["endings"])
_LONG_ENDINGS = tuple(_ENDINGS)
_PLURALS = [pair.split(">") for pair in _INFLECTION["plurals"]]
# For each form that a German noun may end in: its singular, and the ending that it gives its adjectives.
_NOUNS = {
    noun.split(">")[0] + case: (noun.split(">")[-1], ending)
    for ending, nouns in table("nouns").items()
    for noun in nouns
    for case in ("", "e", "en", "es", "n", "s")
}
_HEADS = _NOUNS | {
    suffix + case: (suffix, "e") for suffix in _INFLECTION["feminine_suffixes"] for case in ("", "en", "s")
}
_LONGEST_HEAD = max(map(len, _HEADS))
_NO_PLURAL = tuple(_INFLECTION["no_plural"])

_UNUSUAL = re.compile("[^\0-\x7fÄÖÜäöüß]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff®™©“”„«»]")
_DASH = re.compile("[‐-―−]")
_APOSTROPHE = re.compile("[‘’´]")
# Each branch starts with its own character, which lets the search skip all others.
_NOISE = re.compile(
    r"""s(?<=[A-Z]{2}s)\b            # the plural of APIs
      | \((?:[mwfd](?:/[mwfdx]){1,2}|-?in|-?innen|-?[ers])\) | \( | \) | "
      | \*(?:in|innen|[rn])\b | :(?:in|innen|[rn])\b | _(?:in|innen|r)\b
      | /-?(?:in|innen|frau|mann|r|n)\b
      | I(?<=[a-z]{2}erI)n(?:nen)?\b  # ElektronikerIn""",
    re.VERBOSE,
)


def tidy(text: str) -> str:
    """Lower case and plain typography, without gender marks, and with spaces for hyphens."""
    if not text.isascii() and _UNUSUAL.search(text):
        text = _APOSTROPHE.sub("'", _DASH.sub("-", _INVISIBLE.sub("", text)))
        text = unicodedata.normalize("NFKC", text)
    return _NOISE.sub("", text).lower().replace("-", " ")


@memoized
def stem(word: str) -> str:
    """A key that the forms of a tidy word share. It cuts inflection only: accounting is not account."""
    if not word.isalpha():
        word = word.replace("'", "").replace(".", "").replace("/", "").replace(",", "")
    if word in _SAME_WORDS:
        return _SAME_WORDS[word]
    # Short words are mostly acronyms, where each letter counts: SSRS is not SSR.
    if len(word) > 4 and word[-1] in "emnrs" and word not in _KEPT:
        word = _without_ending(word)
    if len(word) > 4 or not word.isascii():
        for letters, same in _SAME_LETTERS:
            if letters in word:  # far cheaper than the call
                word = word.replace(letters, same)
    return word


def _without_ending(word: str) -> str:
    if word.endswith(_LONG_ENDINGS) and len(word) > 6:
        ending = next(filter(word.endswith, _LONG_ENDINGS))
        return word.removesuffix(ending) + _ENDINGS[ending]
    if len(word) > 5 and (word.endswith(("en", "es")) or _is_inflected_adjective(word)):
        return word[:-2]
    return word[:-1] if word[-1] == "e" or (word[-1] == "s" and word[-2] != "s") else word


def base_form(words: list[str], language: str | None) -> str:
    """A readable phrase in the singular and the nominative, as far as rules can tell."""
    last = words[-1]
    if language == "en" and last[-1] == "s":
        return " ".join([*words[:-1], _english_singular(last)])
    if language == "de" and _FUNCTION_WORDS.isdisjoint(words):  # else the last word does not govern the others
        last, ending = _german_singular(last)
        rest = [adjective + ending if (adjective := _adjective(word)) else word for word in words[:-1]]
        return " ".join([*rest, last])
    return " ".join(words)


def _is_inflected_adjective(word: str) -> bool:
    return word.endswith(("er", "em", "en", "es")) and word.endswith(_ADJECTIVE, 0, -2)


@memoized
def _adjective(word: str) -> str | None:
    """The word without its case ending, if it looks like a German adjective that has one."""
    if _is_inflected_adjective(word):
        return word[:-2]
    return word[:-1] if word[-1] == "e" and word.endswith(_ADJECTIVE, 0, -1) else None


@memoized
def _german_singular(word: str) -> tuple[str, str]:
    """The word, and the ending that it gives its adjectives."""
    for start in range(max(len(word) - _LONGEST_HEAD, 0), len(word) - 2):
        if head := _HEADS.get(word[start:]):
            return word[:start] + head[0], head[1]
    if word.endswith("innen") and word.endswith("er", 0, -5):
        return word[:-5], "e"
    return _adjective(word) or _english_singular(word), "e"


@memoized
def _english_singular(word: str) -> str:
    if word[-1] != "s" or len(word) < 5 or word.endswith(_NO_PLURAL) or not word.isalpha():
        return word
    return next(word.removesuffix(plural) + singular for plural, singular in _PLURALS if word.endswith(plural))


def is_head(word: str) -> bool:
    """Whether the word is a noun that often ends German compounds."""
    return word in _NOUNS
