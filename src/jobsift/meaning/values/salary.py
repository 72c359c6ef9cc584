"""Amounts, currency, period and pay grade of a salary."""

import re
from functools import lru_cache
from typing import NamedTuple

from jobsift.ad import Value
from jobsift.meaning.values.bounds import bound
from jobsift.meaning.values.wording import WORD_END, WORD_START, Choice, any_of, plain, whole

_CODES = (
    "aed|amd|aud|brl|cad|chf|cny|czk|dkk|etb|eur|gbp|hkd|huf|ils|inr|jpy|kes|krw|mxn|ngn|nok|nzd|php|pkr|pln|qar|ron|"
    "sar|sek|sgd|usd|zar"
)
# "TEUR" is thousands of euros.
_CODE = re.compile(rf"{WORD_START}[tk]?({_CODES}){WORD_END}")
_CURRENCY = re.compile(rf"{whole(any_of('currency'))}|{WORD_START}(?:{_CODES}){WORD_END}")
_SIGNS, _PERIODS = Choice("currency"), Choice("period")
_MONEY = "¤"  # stands for any currency while the amounts are read

_AMOUNT = re.compile(
    rf"(?P<lead>{_MONEY}[ {_MONEY}]*)?(?<!\d)(?<!\d[.,])"
    r"(?P<whole>\d{1,3}(?:,\d\d)+,\d{3}(?!\d)|[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}(?:(?P=mark)\d{3})*(?!\d)|\d+)"
    r"(?: ?[.,](?P<cents>\d\d?)(?!\d)|[.,]-+|,(?= )|--)?"
    rf"(?: ?(?:(?P<thousand>{any_of('amount', 'thousand')})|(?P<million>{any_of('amount', 'million')})){WORD_END})?"
    rf"(?P<plus>\+(?! ?[\w{_MONEY}]*\d))?(?P<trail>[ -]?{_MONEY}(?!\d))?"
)
_AFTER = 40  # characters
_DIGIT = re.compile("[0-9]")
_INSIDE_NUMBER = re.compile(r"[\d.,]")
_CUT_OFF = re.compile(r"(?:[$£€] ?)?(?:\d[\d.,']*)?$")
_GLUED = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_GLUED_THOUSAND = re.compile(r"(?<=\d) ?[tk](?=€|eur|chf|usd|gbp)")
_NOT_MONEY = re.compile(rf" ?(?:%|{any_of('amount', 'not_money')}{WORD_END})")
_RANGE = re.compile(rf"[-~]|^ ?/? ?$|{whole(any_of('amount', 'range', 'ceiling'))}")
_ADDITION = re.compile(rf"\+|{whole(any_of('amount', 'addition'))}")
_GRADE = re.compile(rf"{whole(any_of('pay', 'grade'))}[ :]*[a-z]? ?\d\d?[a-z]?(?![\d.,]\d)\b")
_WORKING_TIME = re.compile(rf"0 ?{any_of('duration', 'hour')}\.? ?{any_of('period')}")
_FILLER = rf"(?:[ :,(]|{whole(any_of('pay', 'filler'))})*+"
_FILLERS = re.compile(_FILLER)
# "Per week" in front of an amount belongs to what came before, and "annual" behind it to what comes next.
_LEADING_PERIOD = re.compile(
    rf"(?:{any_of('pay', 'noun')} ?\(?|(?<![\w/])(?!{any_of('pay', 'per')}\b)(?=\w))({any_of('period')})\b\)?{_FILLER}$"
)
_OWN_PHRASE = re.compile(any_of("pay", "own_phrase"))


class _Shape(NamedTuple):
    marked: str  # without the grade, with one sign for all currencies and a field for each digit
    grade: slice
    code: str | None
    sign: str | None
    period: str | None


class _Amount(NamedTuple):
    number: float
    scale: int
    is_money: bool  # by its currency, as opposed to its size
    match: re.Match[str]


def parse_salary(text: str, before: str = "", after: str = "") -> Value | None:
    """Read a salary span. The text around it may state a bound, the period or the currency."""
    # A span may have been cut inside its number, and a scraper may have glued the next word to it.
    cut = _CUT_OFF.search(before[-16:]) if _INSIDE_NUMBER.match(text) else None
    if cut:
        text, before = cut[0] + text, before.removesuffix(cut[0])
    span = plain(_GLUED.sub(" ", text))
    # Salaries differ mostly in their digits, so their words are read once for each shape.
    shape = _read_shape(_DIGIT.sub("0", span))
    digits = _DIGIT.findall(span[: shape.grade.start] + span[shape.grade.stop :])
    marked = shape.marked.format(*digits)
    amounts = _pick(marked, has_period=shape.period is not None)
    if not amounts:
        return None if _MONEY in marked or shape.period else Value(grade=" ".join(text.replace("*", " ").split()))
    low, high = _limits(amounts, marked, before, after)
    code, period = _read_after(after[:_AFTER])
    return Value(
        min=low,
        max=high,
        currency=shape.code or code or shape.sign,
        period=shape.period or period or _period_before(before),
        grade=span[shape.grade].title() or None,
    )


@lru_cache(maxsize=4096)
def _read_shape(span: str) -> _Shape:
    found = _GRADE.search(span)
    grade = slice(*found.span()) if found else slice(0, 0)
    rest = f"{span[: grade.start]} {span[grade.stop :]}"
    period = _PERIODS.first(_WORKING_TIME.sub(" ", rest))
    marked = _CURRENCY.sub(_MONEY, _GLUED_THOUSAND.sub("k ", rest))
    template = marked.replace("{", "(").replace("}", ")").replace("0", "{}")
    code = _CODE.search(rest)
    return _Shape(template, grade, code[1].upper() if code else None, _SIGNS.first(rest), period)


@lru_cache(maxsize=4096)
def _read_after(after: str) -> tuple[str | None, str | None]:
    """The currency code and the period right behind a span."""
    after = _FILLERS.sub("", plain(_GLUED.sub(" ", after)), count=1)
    if code := _CODE.match(after):
        after = after[code.end() :].lstrip(" )")
    return code[1].upper() if code else None, None if _OWN_PHRASE.match(after) else _PERIODS.at(after, 0)


@lru_cache(maxsize=4096)
def _period_before(before: str) -> str | None:
    match = _LEADING_PERIOD.search(plain(before))
    return _PERIODS.first(match[1]) if match else None


def _pick(marked: str, has_period: bool) -> list[_Amount]:
    """The amount, or the two ends of the range."""
    amounts = [amount for match in _AMOUNT.finditer(marked) if (amount := _amount(match))]
    first = next((index for index, amount in enumerate(amounts) if amount.is_money), None)
    if first is None:
        first = next((index for index, amount in enumerate(amounts) if _looks_like_pay(amount, has_period)), None)
    if first is None:
        return []
    for pair in amounts[max(first - 1, 0) : first + 1], amounts[first : first + 2]:
        if len(pair) == 2:
            between = marked[pair[0].match.end() : pair[1].match.start()]
            if _RANGE.search(between) and not _ADDITION.search(between):
                return pair
    return [amounts[first]]


def _amount(match: re.Match[str]) -> _Amount | None:
    is_money = bool(match["lead"] or match["trail"])
    digits = re.sub(r"\D", "", match["whole"])
    if len(digits) > 12 or (not is_money and (match["million"] or _NOT_MONEY.match(match.string, match.end()))):
        return None
    scale = 1000 if match["thousand"] else 1_000_000 if match["million"] else 1
    return _Amount(float(f"{digits}.{match['cents'] or 0}"), scale, is_money, match)


def _looks_like_pay(amount: _Amount, has_period: bool) -> bool:
    """Without a currency, a small whole number is a grade."""
    return has_period or amount.number * amount.scale >= 1000 or amount.match["cents"] is not None


def _limits(amounts: list[_Amount], marked: str, before: str, after: str) -> tuple[float | None, float | None]:
    numbers = [round(amount.number * amount.scale, 2) for amount in amounts]
    if len(numbers) == 2:
        low, high = sorted(numbers)
        # "45-55k" and "45-55.000" name the thousands once.
        if low < 1000 and low * 1000 <= high:
            low = round(low * (1_000_000 if low * 1_000_000 <= high else 1000), 2)
        return low, high
    match = amounts[0].match
    ahead = f"{plain(before)} {marked[: match.start()].replace(_MONEY, ' ')}"
    kind = "floor" if match["plus"] else bound(ahead, marked[match.end() :] or plain(after))
    return None if kind == "ceiling" else numbers[0], None if kind == "floor" else numbers[0]
