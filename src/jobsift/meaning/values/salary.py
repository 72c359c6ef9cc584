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
_SCALES = {"thousand": 1000, "lakh": 100_000, "million": 1_000_000}
_SCALE = "|".join(f"(?P<{name}>{any_of('amount', name)})" for name in _SCALES)

_AMOUNT = re.compile(
    rf"(?P<lead>{_MONEY}[ {_MONEY}]*)?(?<!\d)(?<!\d[.,])"
    r"(?P<whole>\d{1,3}(?:,\d\d)+,\d{3}(?!\d)|[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}(?:(?P=mark)\d{3})*(?!\d)|\d+)"
    r"(?: ?[.,](?P<cents>\d\d?|(?<=\d\.)\d{4,6})(?!\d)|[.,]-+|,(?= )|--)?"
    rf"(?: ?(?:{_SCALE}){WORD_END})?"
    rf"(?P<plus>\+(?! ?[\w{_MONEY}]*\d))?(?P<trail>[ -]?{_MONEY}(?!\d))?"
)
_AFTER = 40  # characters
_DIGIT = re.compile("[0-9]")
_CENTS_BEHIND = re.compile(rf"(?<=0){_MONEY}00(?![.,]?0)")  # "15€50"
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
_PER = re.compile(rf"{any_of('pay', 'per')}\.?|/")  # a span may end inside its period
_OWN_PHRASE = re.compile(any_of("pay", "own_phrase"))
_SCALE_WORD = re.compile(whole(any_of("pay", "grade", "scale")))
_SUPPLEMENT = any_of("pay", "supplement")
_SUPPLEMENT_BEFORE = re.compile(rf"\b{_SUPPLEMENT}(?:[ :-]|{whole(any_of('pay', 'link'))})*+$")
_SUPPLEMENT_BEHIND = re.compile(rf" ?(?:{any_of('period')} )?{_SUPPLEMENT}\b(?!:)")
_BASE_PAY = re.compile(rf"\+|{whole(any_of('pay', 'base'))}")
# The currencies in which a weekly sum is told from a pay day, and "15.375" an hour has three decimals.
_DOLLARS_AND_POUNDS = ("USD", "CAD", "GBP")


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

    @property
    def total(self) -> float:
        return round(self.number * self.scale, 2)


def parse_salary(text: str, before: str = "", after: str = "") -> Value | None:
    """Read a salary span. The text around it may state a bound, the period or the currency."""
    span = plain(_GLUED.sub(" ", text))  # a scraper may have glued the next word to it
    # Salaries differ mostly in their digits, so their words are read once for each shape.
    shape = _read_shape(_DIGIT.sub("0", span))
    digits = _DIGIT.findall(span[: shape.grade.start] + span[shape.grade.stop :])
    marked = shape.marked.format(*digits)
    amounts = _pick(marked, is_short_period=shape.period in ("hour", "day", "week"))
    if not amounts:
        is_named = _DIGIT.search(span) or _SCALE_WORD.search(f"{plain(before[-10:])} {span}")
        is_grade = is_named and _MONEY not in marked and not shape.period
        return Value(grade=" ".join(text.replace("*", " ").split())) if is_grade else None
    if _is_supplement(amounts, marked, before, after):
        return None
    low, high = _limits(amounts, marked, before, after)
    last = span.rpartition(" ")[2]
    code, period = _read_after((last if _PER.fullmatch(last) else "") + after[:_AFTER])
    value = Value(
        min=low,
        max=high,
        currency=shape.code or code or shape.sign,
        period=shape.period or period or _period_before(before),
        grade=span[shape.grade].title() or None,
    )
    if value.currency in _DOLLARS_AND_POUNDS:
        if value.period in ("week", "fortnight") and not 50 <= (high or low or 0) <= 20_000:
            value.period = None  # "$65,000, paid weekly" names the pay day
        elif value.period == "hour" and any(amount.match["mark"] == "." for amount in amounts):
            value.min, value.max = (n / 1000 if n and n >= 1000 else n for n in (low, high))
    return value


@lru_cache(maxsize=4096)
def _read_shape(span: str) -> _Shape:
    found = _GRADE.search(span)
    grade = slice(*found.span()) if found else slice(0, 0)
    rest = f"{span[: grade.start]} {span[grade.stop :]}"
    period = _PERIODS.first(_WORKING_TIME.sub(" ", rest))
    marked = _CENTS_BEHIND.sub(f",00{_MONEY}", _CURRENCY.sub(_MONEY, _GLUED_THOUSAND.sub("k ", rest)))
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


def _pick(marked: str, is_short_period: bool) -> list[_Amount]:
    """The amount, or the two ends of the range."""
    amounts = [amount for match in _AMOUNT.finditer(marked) if (amount := _amount(match))]
    first = next((index for index, amount in enumerate(amounts) if amount.is_money), None)
    if first is None:
        first = next((index for index, amount in enumerate(amounts) if _looks_like_pay(amount, is_short_period)), None)
    if first is None:
        return []
    for pair in amounts[max(first - 1, 0) : first + 1], amounts[first : first + 2]:
        if len(pair) == 2 and _is_range(marked, *pair):
            return pair
    return [amounts[first]]


def _is_range(marked: str, first: _Amount, second: _Amount) -> bool:
    between = marked[first.match.end() : second.match.start()]
    if not _RANGE.search(between) or _ADDITION.search(between):
        return False
    if len(between) > 4 and (period := _PERIODS.first(between)):
        return _PERIODS.first(marked[second.match.end() :]) in (period, None)  # not "$15 an hour or $31,200 a year"
    # Neither "£30,000 - 25" nor "Tier 1 - $23".
    low, high = _ends(first, second)
    return low <= 2 * high and (first.is_money or high <= 5 * low or not low)


def _ends(first: _Amount, second: _Amount) -> tuple[float, float]:
    """The numbers of a range. "45-55k" and "45-55.000" name the thousands once."""
    low, high = first.total, second.total
    if low < 1000:
        low *= next((scale for scale in (second.scale, 1000) if scale > 1 and low * scale <= high), 1)
    elif high < 1000 and second.scale == 1 and low <= high * first.scale:  # "$90K-110"
        high *= first.scale
    return round(low, 2), round(high, 2)


def _is_supplement(amounts: list[_Amount], marked: str, before: str, after: str) -> bool:
    """A bonus or an allowance would pass for the pay."""
    ahead = f"{plain(before)} {marked[: amounts[0].match.start()]}"
    behind = marked[amounts[-1].match.end() :].rstrip() + after
    return bool(_SUPPLEMENT_BEHIND.match(behind) or _supplement_before(ahead)) and not _BASE_PAY.search(ahead)


@lru_cache(maxsize=4096)
def _supplement_before(before: str) -> bool:
    return _SUPPLEMENT_BEFORE.search(before) is not None


def _amount(match: re.Match[str]) -> _Amount | None:
    is_money = bool(match["lead"] or match["trail"])
    digits = re.sub(r"\D", "", match["whole"])
    if len(digits) > 12 or (not is_money and (match["million"] or _NOT_MONEY.match(match.string, match.end()))):
        return None
    # "$75,000K" names the thousands twice.
    scale = next((scale for name, scale in _SCALES.items() if match[name] and len(digits) < 5), 1)
    return _Amount(float(f"{digits}.{match['cents'] or 0}"), scale, is_money, match)


def _looks_like_pay(amount: _Amount, is_short_period: bool) -> bool:
    """Without a currency, a small whole number is a grade."""
    return is_short_period or amount.total >= 1000 or amount.match["cents"] is not None


def _limits(amounts: list[_Amount], marked: str, before: str, after: str) -> tuple[float | None, float | None]:
    if len(amounts) == 2:
        low, high = sorted(_ends(*amounts))
        return low, high
    match, total = amounts[0].match, amounts[0].total
    ahead = f"{plain(before)} {marked[: match.start()].replace(_MONEY, ' ')}"
    kind = "floor" if match["plus"] else bound(ahead, marked[match.end() :] or plain(after))
    return None if kind == "ceiling" else total, None if kind == "floor" else total
