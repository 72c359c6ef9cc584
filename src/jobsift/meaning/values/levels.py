"""The level of a qualification, and of a language."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jobsift.ad import Skill
from jobsift.meaning.values.summary import EDUCATION_LEVELS
from jobsift.meaning.values.wording import WORDING, Choice, plain

_NAMED, _UNSPECIFIED, _OTHER = (Choice(f"education{part}") for part in ("", "_unspecified", "_other"))

_CEFR = {f"{letter}{digit}": f"{letter.upper()}{digit}" for letter in "abc" for digit in "12"}
_LEVELS = _CEFR | {
    word + ending: level
    for level, words in WORDING["language_level"].items()
    for word in words
    for ending in ("", "e", "em", "en", "er", "es")
}
_JOINERS, _MODES, _VERY = (frozenset(WORDING["language"][key]) for key in ("joiner", "mode", "very"))
_FILLERS = frozenset([*WORDING["language"]["filler"], *_VERY, *"-‑–*\\"])
_SPANNING = frozenset([*WORDING["language"]["to"], *"/-–"])
_OPENERS = frozenset("(:[")
_LIST = _JOINERS | frozenset("-‑–,/&*")
_TOKEN = re.compile(r"\w+|[^\w\s.]|\n|(?<!\bmin)(?<!\bmind)\.")
_REACH = 70  # characters


@lru_cache(maxsize=8192)
def education_level(text: str) -> str | None:
    """The lowest level that a qualification names. A licence or certificate has none."""
    span = plain(text)
    levels = [] if _OTHER.first(span) else _NAMED.all(span) or _UNSPECIFIED.all(span)
    return min(levels, key=EDUCATION_LEVELS.index, default=None)


def set_language_levels(text: str, languages: Sequence[Skill]) -> None:
    """Give each language the level beside it. One without takes that of its list: "fluent French and Dutch"."""
    starts = [0, *(language.end for language in languages)]
    ends = [*(language.start for language in languages[1:]), len(text)]
    leading, trailing, gaps = [], [], []
    for language, start, end in zip(languages, starts, ends, strict=False):
        before = _TOKEN.findall(text[max(start, language.start - _REACH) : language.start].lower())
        after = _TOKEN.findall(text[language.end : min(end, language.end + _REACH)].lower())
        own = _TOKEN.findall(language.text.lower())
        inside = next((index for index, word in enumerate(own) if word in _LEVELS), None)
        leading.append(_level_before(before if inside is None else own[: inside + 1]))
        trailing.append(_level_after(after))
        gaps.append(set(before) if start > 0 and language.start - start < _REACH else None)
    listed = _listed(gaps)
    for index, language in enumerate(languages):
        level = trailing[index]
        language.level = level if level in _CEFR.values() else leading[index] or level
        if listed[index] and language.level is None:
            language.level = leading[index] = leading[index - 1]
    for index in range(len(languages) - 1, 0, -1):
        if listed[index] and languages[index - 1].level is None:
            languages[index - 1].level = trailing[index - 1] = trailing[index]


def _listed(gaps: list[set[str] | None]) -> list[bool]:
    """Whether each language goes on the list of the one before. A last comma may start a clause: "German is a plus"."""
    listed = [False] * (len(gaps) + 1)
    for index in reversed(range(len(gaps))):
        if (gap := gaps[index]) is not None and gap <= _LIST:
            listed[index] = gap != {","} or listed[index + 1]
    return listed


def _level_before(words: list[str]) -> str | None:
    for index in range(len(words) - 1, -1, -1):
        if words[index] in _LEVELS:
            # Of "gute bis sehr gute", "B2/C1" and "business fluent", the first word counts.
            first = index - 1 - (index > 0 and words[index - 1] in _VERY)
            first -= first >= 0 and words[first] in _SPANNING
            return _level(words, first if first >= 0 and words[first] in _LEVELS else index)
        if not _is_filler(words, index):
            break
    return None


def _level_after(words: list[str]) -> str | None:
    found, opened = None, False
    for index, word in enumerate(words):
        if word in _CEFR:
            return _CEFR[word]
        if word in _LEVELS:
            # In text without line breaks, "Englisch Gute Excel-Kenntnisse" starts the next item.
            following = words[index + 1] if index + 1 < len(words) else "."
            if opened or not following.isalpha() or following in _FILLERS or following in _JOINERS:
                found = found or _level(words, index)
        elif word in _OPENERS:
            opened = True
        elif not (_is_filler(words, index) or (opened and word in ",/") or (word == ")" and not found)):
            break
    return found


def _is_filler(words: list[str], index: int) -> bool:
    if words[index] in _FILLERS:
        return True
    return 0 < index < len(words) - 1 and words[index - 1] in _MODES and words[index + 1] in _MODES


def _level(words: list[str], index: int) -> str:
    level = _LEVELS[words[index]]
    return "very-good" if level == "good" and index > 0 and words[index - 1] in _VERY else level
