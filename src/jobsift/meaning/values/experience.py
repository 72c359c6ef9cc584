"""The years in a length of experience."""

import re
from functools import lru_cache

from jobsift.ad import Value
from jobsift.meaning.values.bounds import bound
from jobsift.meaning.values.wording import WORD_END, WORD_START, WORDING, any_of, plain, whole

_UNITS = {"year": 1.0, "semester": 1 / 2, "month": 1 / 12, "week": 1 / 52, "hour": None}
_UNIT = re.compile("|".join(f"(?P<{unit}>{any_of('duration', unit)})" for unit in _UNITS))
_HALF = any_of("duration", "and_a_half")
# The larger numbers come first, so that "twenty-four" is not read as twenty.
_WORDS = sorted(WORDING["numbers"], key=float, reverse=True)
_SPELLED = "|".join(f"({any_of('numbers', word)})" for word in _WORDS)
_FRACTION = r"(?<![^ (])\.\d\d?"  # ".5 years", and not a full stop without its space
_NUMBER = re.compile(
    rf"(?:{WORD_START}(?:{_SPELLED})"
    rf"(?:{WORD_END}|(?={any_of('duration')}))|(?<![\d.,])(?P<digits>\d{{1,4}}(?:[.,]\d\d?)?|{_FRACTION})(?!\d))"
    rf"(?P<half> ?(?:{_HALF}|½|1/2))?"
)
_RANGE = re.compile(rf"[-~/]|{whole(any_of('amount', 'range'))}")
_AND = re.compile(rf",? ?{any_of('denial', 'both')}? ?")
# An age, or the time within which the experience must lie.
_OTHER_BEFORE = re.compile(rf"\b{any_of('duration_context', 'before')}\b[ :]*{any_of('amount', 'floor')}? ?$")
_OTHER_AFTER = re.compile(rf" ?{any_of('duration_context', 'after')}\b")
_OTHER_NOUN = re.compile(r"[^\W\d]{5}")
_MOST_YEARS = 50
_REACH = 20  # characters


def parse_experience(text: str, before: str = "", after: str = "") -> Value | None:
    """Read an experience span. A lone number is the least that is asked, unless a word makes it the most."""
    years, ahead, behind = _years(text)
    if not years:
        return None
    ahead, behind = f"{plain(before[-_REACH:])} {ahead}", behind or plain(after[:_REACH])
    if _OTHER_BEFORE.search(ahead) or _OTHER_AFTER.match(behind):
        return None
    if len(years) == 2:
        return Value(min_years=min(years), max_years=max(years))
    if bound(ahead, behind) == "ceiling":
        return Value(max_years=years[0])
    return Value(min_years=years[0])


@lru_cache(maxsize=4096)
def _years(text: str) -> tuple[list[float], str, str]:
    """One length or the two ends of a range, with the text before them and after their unit."""
    span = plain(text)
    matches = list(_NUMBER.finditer(span))
    # A number may lack its unit ("Experience: 3+"), but then it counts nothing else ("2:1 degree").
    if not matches or (_OTHER_NOUN.search(span, matches[-1].end()) and not _UNIT.search(span)):
        return [], "", ""
    first = matches[0]
    if len(matches) > 1 and (total := _years_and_months(span, first, matches[1])):
        return [total], span[: first.start()], ""
    # "Three (3) years" says one number twice.
    second = next((match for match in matches[1:] if _RANGE.search(span, first.end(), match.start())), None)
    ends = [first, second] if second else [first]
    if second and _number(first) > _number(second) and not _UNIT.search(span, first.end(), second.start()):
        ends = [second]  # "Windows 10 - 2 years"
    years, behind = [], ""
    for match in ends:
        unit = _UNIT.search(span, match.end())
        share = _UNITS[unit.lastgroup or "year"] if unit else 1
        if share is None:
            return [], "", ""
        years.append(round(_number(match) * share, 2))
        behind = span[unit.end() :] if unit else ""
    return years if max(years) <= _MOST_YEARS else [], span[: first.start()], behind


def _years_and_months(span: str, first: re.Match[str], second: re.Match[str]) -> float | None:
    """The sum of "1 year and 6 months"."""
    years, months = (_UNIT.search(span, match.end()) for match in (first, second))
    if not (years and months and (years.lastgroup, months.lastgroup) == ("year", "month")):
        return None
    return (
        round(_number(first) + _number(second) / 12, 2) if _AND.fullmatch(span, years.end(), second.start()) else None
    )


def _number(match: re.Match[str]) -> float:
    number = match["digits"] or next(word for word, found in zip(_WORDS, match.groups(), strict=False) if found)
    return float(number.replace(",", ".")) + (0.5 if match["half"] else 0)
