"""One pay, one length of experience and one education for an ad that may state several."""

from msgspec import Struct

from jobsift.ad import Ad, Value

EDUCATION_LEVELS = ("school", "vocational", "associate", "bachelor", "master", "doctorate")
# Amounts further apart than this are not the same kind of pay: a bonus, or a month beside a year.
_SPREAD = 3


class Summary(Struct, kw_only=True, gc=False):
    """An ad's figures for a table with one row an ad. What the ad does not state is None."""

    salary_min: float | None = None
    salary_max: float | None = None
    salary_currency: str | None = None
    salary_period: str | None = None
    salary_grade: str | None = None
    min_years: float | None = None
    max_years: float | None = None
    education: str | None = None


def summarize(ad: Ad) -> Summary:
    """Apply the rules of docs/values.md. Only the spans are read, so the ad's text may be missing."""
    facts = [(fact, fact.value) for fact in ad.facts or () if fact.value]
    salaries = [value for fact, value in facts if fact.kind == "salary"]
    lengths = [value for fact, value in facts if fact.kind == "experience" and not fact.optional]
    levels = [skill.level for skill in ad.skills or () if skill.level in EDUCATION_LEVELS and not skill.optional]
    pay = _pay([value for value in salaries if _amounts(value)])
    years = max(lengths, key=lambda value: value.min_years or 0, default=Value())
    return Summary(
        salary_min=pay.min,
        salary_max=pay.max,
        salary_currency=pay.currency,
        salary_period=pay.period,
        salary_grade=next((value.grade for value in salaries if value.grade), None),
        min_years=years.min_years,
        max_years=years.max_years,
        education=min(levels, key=EDUCATION_LEVELS.index, default=None),
    )


def _pay(salaries: list[Value]) -> Value:
    """The most complete statement, widened by the others that speak of the same pay."""
    if not salaries:
        return Value()
    main = max(salaries, key=lambda value: (value.period is not None, value.currency is not None))
    low, high = min(_amounts(main)), max(_amounts(main))
    same = [
        value
        for value in salaries
        if value.currency in (None, main.currency)
        and value.period in (None, main.period)
        and all(low / _SPREAD <= amount <= high * _SPREAD for amount in _amounts(value))
    ]
    amounts = [amount for value in (main, *same) for amount in _amounts(value)]
    return Value(
        min=min(amounts) if any(value.min is not None for value in same) else None,
        max=max(amounts) if any(value.max is not None for value in same) else None,
        currency=main.currency,
        period=main.period,
    )


def _amounts(value: Value) -> list[float]:
    return [amount for amount in (value.min, value.max) if amount is not None]
