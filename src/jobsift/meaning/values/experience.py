"""The years in a length of experience."""

import re
from functools import lru_cache

from jobsift.ad import Value
from jobsift.meaning.values.bounds import bound
from jobsift.meaning.values.wording import WORD_END, WORD_START, WORDING, any_of, plain, whole

_UNITS = {"year": 1.0, "month": 1 / 12, "week": 1 / 52, "hour": None}
_UNIT = re.compile("|".join(f"(?P<{unit}>{any_of('duration', unit)})" for unit in _UNITS))
_HALF = any_of("duration", "and_a_half")
# The larger numbers come first, so that "twenty-four" is not read as twenty.
_WORDS = sorted(WORDING["numbers"], key=float, reverse=True)
_SPELLED = "|".join(f"({any_of('numbers', word)})" for word in _WORDS)
_NUMBER = re.compile(
    rf"(?:{WORD_START}(?:{_SPELLED})"
    rf"(?:{WORD_END}|(?={any_of('duration')}))|(?<![\d.,])(?P<digits>\d{{1,4}}(?:[.,]\d\d?)?)(?!\d))"
    rf"(?P<half> ?(?:{_HALF}|½|1/2))?"
)
_RANGE = re.compile(rf"[-~/]|{whole(any_of('amount', 'range'))}")
_CUT_OFF = re.compile(r"\b\d\d?[-–]$")  # the span may begin inside a range
_MOST_YEARS = 60
_REACH = 20  # characters


def parse_experience(text: str, before: str = "", after: str = "") -> Value | None:
    """Read an experience span. A lone number is the least that is asked, unless a word makes it the most."""
    cut = _CUT_OFF.search(before[-_REACH:]) if text[:1].isdigit() else None
    years, ahead, behind = _years(cut[0] + text if cut else text)
    if len(years) == 2:
        return Value(min_years=min(years), max_years=max(years))
    if not years:
        return None
    if bound(ahead or plain(before[-_REACH:]), behind or plain(after[:_REACH])) == "ceiling":
        return Value(max_years=years[0])
    return Value(min_years=years[0])


@lru_cache(maxsize=4096)
def _years(text: str) -> tuple[list[float], str, str]:
    """One length or the two ends of a range, with the text before them and after their unit."""
    span = plain(text)
    matches = list(_NUMBER.finditer(span))
    if not matches:
        return [], "", ""
    # "Three (3) years" says one number twice.
    first = matches[0]
    second = next((match for match in matches[1:] if _RANGE.search(span, first.end(), match.start())), None)
    ends = [first, second] if second else [first]
    years, behind = [], ""
    for match in ends:
        unit = _UNIT.search(span, match.end())
        share = _UNITS[unit.lastgroup or "year"] if unit else 1
        if share is None:
            return [], "", ""
        years.append(round(_number(match) * share, 2))
        behind = span[unit.end() :] if unit else ""
    return years if max(years) <= _MOST_YEARS else [], span[: first.start()], behind


def _number(match: re.Match[str]) -> float:
    number = match["digits"] or next(word for word, found in zip(_WORDS, match.groups(), strict=False) if found)
    return float(number.replace(",", ".")) + (0.5 if match["half"] else 0)
