"""Amounts, currency, period and pay grade of a salary."""

import re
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
    rf"(?: ?(?:(?P<thousand>{any_of('amount', 'thousand')}(?:eur|chf|€)?)|(?P<million>{any_of('amount', 'million')})){WORD_END})?"
    rf"(?P<plus>\+(?! ?[\w{_MONEY}]*\d))?(?P<trail>[ -]?{_MONEY}(?!\d))?"
)
_INSIDE_NUMBER = re.compile(r"[\d.,]")
_CUT_OFF = re.compile(r"(?:[$£€] ?)?(?:\d[\d.,']*)?$")
_GLUED = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_GLUED_THOUSAND = re.compile(r"(?<=\d) ?[tk](?=€|eur|chf|usd|gbp)")
_NOT_MONEY = re.compile(rf" ?(?:%|{any_of('amount', 'not_money')}{WORD_END})")
_RANGE = re.compile(rf"[-~]|^ ?/? ?$|{whole(any_of('amount', 'range', 'ceiling'))}")
_GRADE = re.compile(rf"{whole(any_of('pay', 'grade'))}[ :]*[a-z]? ?\d\d?[a-z]?(?![\d.,]\d)\b")
_FILLER = rf"(?:[ :,(]|{whole(any_of('pay', 'filler'))})*+"
_FILLERS = re.compile(_FILLER)
# "Per week" in front of an amount belongs to what came before, and "annual" behind it to what comes next.
_LEADING_PERIOD = re.compile(
    rf"(?:{any_of('pay', 'noun')} ?\(?|(?<![\w/])(?!{any_of('pay', 'per')}\b)(?=\w))({any_of('period')})\b\)?{_FILLER}$"
)
_OWN_PHRASE = re.compile(any_of("pay", "own_phrase"))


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
    span, before, after = plain(_GLUED.sub(" ", text)), plain(before), plain(_GLUED.sub(" ", after))
    grade = _GRADE.search(span)
    rest = span.replace(grade[0], " ") if grade else span
    marked = _CURRENCY.sub(_MONEY, _GLUED_THOUSAND.sub("k ", rest))
    period = _PERIODS.first(rest)
    amounts = _pick(marked, has_period=period is not None)
    if not amounts:
        return None if _MONEY in marked or period else Value(grade=" ".join(text.replace("*", " ").split()))
    low, high = _limits(amounts, marked, before, after)
    beyond = _FILLERS.match(after)
    after = after[beyond.end() :] if beyond else after
    following = _CODE.match(after)
    return Value(
        min=low,
        max=high,
        currency=_currency(rest + " " + following[0] if following else rest),
        period=period or _period_around(before, after[following.end() :].lstrip(" )") if following else after),
        grade=grade[0].title() if grade else None,
    )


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
            if _RANGE.search(between) and "+" not in between:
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
    ahead = f"{before} {marked[: match.start()].replace(_MONEY, ' ')}"
    kind = "floor" if match["plus"] else bound(ahead, marked[match.end() :] or after)
    return None if kind == "ceiling" else numbers[0], None if kind == "floor" else numbers[0]


def _currency(span: str) -> str | None:
    code = _CODE.search(span)
    return code[1].upper() if code else _SIGNS.first(span)


def _period_around(before: str, after: str) -> str | None:
    if not _OWN_PHRASE.match(after) and (period := _PERIODS.at(after, 0)):
        return period
    match = _LEADING_PERIOD.search(before)
    return _PERIODS.first(match[1]) if match else None
