"""The whole figure that a span touches. A tagger may cut a number or a range in two: "3-[5 years]"."""

import re

from jobsift.meaning.values.wording import any_of

_DASH = "[-‐‑‒–—―−]"
_TO = rf" ?(?:{_DASH}|{any_of('amount', 'to')}) ?"

_SIGN = r"(?:[$£€]|EUR|CHF|USD|GBP)"
_NUMBER = r"\d++(?:[.,'’]\d++)*+"
_MONEY = (
    rf"(?:{_SIGN} ?{_NUMBER}(?:k\b)?|{_NUMBER} ?(?:(?:k|mio\.?|tsd\.?)? ?{_SIGN}(?:os?)?(?!\d)|k\b)"
    r"|\d{1,3}(?:[.,'’]\d{3})+(?:[.,]\d\d)?(?![.,]?\d))"
)
SALARY = re.compile(
    rf"(?=[\d$£€ecug])(?:(?:{_MONEY}(?:[.,]{_DASH})?(?:/\w+\.?)?{_TO}|\b\d\d\d?(?:[.,]\d\d?)?{_DASH}(?=\d))?"
    rf"(?!401 ?k){_MONEY}|{_NUMBER})",
    re.IGNORECASE,
)

_DIGITS = r"(?:\d\d?(?:[.,]5)?|(?<![^\s(])\.5)(?!\d)\+?"
_WORD = rf"\b{any_of('numbers')}(?: \(\d\d?\))?"
EXPERIENCE = re.compile(
    rf"(?P<label>\b{any_of('duration_context', 'rank')} )?(?<!\d)"
    rf"(?:{_DIGITS}(?(label)|(?:{_TO}{_DIGITS})?)|{_WORD}(?:-?{_TO}{_WORD})?)(?:[\s-]?{any_of('duration')})?",
    re.IGNORECASE,
)
_REACH = 32  # characters
# Most spans have no number beside them, and this is much cheaper to find out.
_NEAR_BEFORE = re.compile(rf"(?<![^\s(])\.$|(?:\d|{_SIGN}|{_DASH}|{any_of('amount', 'to')})\W{{0,3}}$", re.IGNORECASE)
_NEAR_AFTER = re.compile(rf"\W{{0,4}}(?:\d|{_SIGN}|{any_of('amount', 'to')}|{any_of('duration')})", re.IGNORECASE)


def whole_figure(pattern: re.Pattern[str], text: str, start: int, end: int) -> tuple[int, int]:
    """The span's borders, moved out to those of the figures that reach into it."""
    if _NEAR_BEFORE.search(text, max(start - 6, 0), start) or _NEAR_AFTER.match(text, end):
        for figure in pattern.finditer(text, max(start - _REACH, 0), end + _REACH):
            if figure.start() < end and start < figure.end():
                start, end = min(start, figure.start()), max(end, figure.end())
    return start, end
