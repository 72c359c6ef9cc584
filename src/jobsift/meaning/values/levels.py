"""The level of a qualification, and of a language."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jobsift.ad import Skill
from jobsift.meaning.values.summary import EDUCATION_LEVELS
from jobsift.meaning.values.wording import WORDING, Choice, any_of, folded, plain, whole

_NAMED, _UNSPECIFIED, _OTHER = (Choice(f"education{part}") for part in ("", "_unspecified", "_other"))
_BRACKET = re.compile(r" ?\(([^)\n]*)")
_APPLIED = re.compile(rf"dipl.*{any_of('education_context', 'applied')}")
_WISH = re.compile(whole(any_of("education_context", "wish")))

_CEFR = {f"{letter}{digit}": f"{letter.upper()}{digit}" for letter in "abc" for digit in "12"}
_LEVELS = _CEFR | {
    word + ending: level
    for level, words in WORDING["language_level"].items()
    for word in words
    for ending in ("", "e", "em", "en", "er", "es")
}
_JOINERS, _MODES, _VERY = (frozenset(WORDING["language"][key]) for key in ("joiner", "mode", "very"))
_FILLERS = frozenset([*WORDING["language"]["filler"], *_VERY, *"-+"])
_SPANNING = frozenset([*WORDING["language"]["to"], *"/-"])
_OPENERS = frozenset("(:[")
_LIST = _JOINERS | frozenset("-,/&")
_LEAST, _NEGATIONS = (frozenset(WORDING["language"][key]) for key in ("least", "negation"))
_SPACED_CEFR = re.compile(r" (?<=\b[abc] )(?=[12]\b)")
_BASICS = re.compile(rf"(?<=\w)(?={'|'.join(WORDING['language']['compound'])})")
_TOKEN = re.compile(r"\w+|[^\w\s.]|\n|(?<!\bmin)(?<!\bmind)\.")
_REACH = 70  # characters


@lru_cache(maxsize=8192)
def education_level(text: str) -> str | None:
    """The lowest level that a qualification names. A licence or certificate has none."""
    span = plain(text)
    levels = [] if _OTHER.first(span) else _NAMED.all(span) or _UNSPECIFIED.all(span)
    return min(levels, key=EDUCATION_LEVELS.index, default=None)


def qualification_level(text: str, after: str) -> str | None:
    """A bracket behind a degree may say which one is meant: "Studium (Master)", "Diplom (FH)"."""
    level = education_level(text.lower())
    if level in ("bachelor", "master") and (bracket := _BRACKET.match(after)):
        span, inside = plain(text), plain(bracket[1])
        if _APPLIED.match(f"{span} ({inside})"):
            return "bachelor"
        if not _NAMED.first(span) and not _WISH.search(inside):
            named = _NAMED.all(inside)
            return "master" if "master" in named and set(named) <= {"master", "doctorate"} else level
    return level


def set_language_levels(text: str, languages: Sequence[Skill]) -> None:
    """Give each language the level beside it. One without takes that of its list: "fluent French and Dutch"."""
    starts = [0, *(language.end for language in languages)]
    ends = [*(language.start for language in languages[1:]), len(text)]
    leading, trailing, gaps = [], [], []
    for language, start, end in zip(languages, starts, ends, strict=False):
        before = _tokens(text[max(start, language.start - _REACH) : language.start])
        after = _tokens(text[language.end : min(end, language.end + _REACH)])
        if end - language.end < _REACH and end < len(text) and "," in after and _level_before(after):
            after = after[: len(after) - 1 - after[::-1].index(",")]  # "German, at least B2 English"
        own = _tokens(_BASICS.sub(" ", language.text))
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
        # "Gute Deutsch- und Englischkenntnisse (B2)" is one phrase, so the CEFR level is that of both.
        is_shared = "-" in (gaps[index] or ()) and trailing[index] in _CEFR.values() and trailing[index - 1] is None
        if listed[index] and (languages[index - 1].level is None or is_shared):
            languages[index - 1].level = trailing[index - 1] = trailing[index]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_SPACED_CEFR.sub("", folded(text)))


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
            if first >= 0 and words[first] in _NEGATIONS:
                return None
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
        following = words[index + 1] if index + 1 < len(words) else "."
        if word in _LEVELS:
            # In text without line breaks, "Englisch Gute Excel-Kenntnisse" starts the next item.
            if opened or not following.isalpha() or following in _FILLERS or following in _JOINERS:
                found = found or _level(words, index)
        elif word in _OPENERS:
            opened = True
        elif word == "," and following in _LEAST:
            continue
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
