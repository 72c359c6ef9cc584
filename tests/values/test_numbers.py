import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobsift.ad import Value
from jobsift.meaning.values.experience import parse_experience
from jobsift.meaning.values.salary import parse_salary

SALARIES = [
    ("{m:$72,000 - $96,000 per year}", 72000, 96000, "USD", "year"),
    ("{m:$18.50/hr}", 18.5, 18.5, "USD", "hour"),
    ("{m:£38-44k per annum}", 38000, 44000, "GBP", "year"),
    ("{m:£38k–44k p.a.}", 38000, 44000, "GBP", "year"),
    ("{m:45-55k}", 45000, 55000, None, None),
    ("{m:48 bis 56.000 €}", 48000, 56000, "EUR", None),
    ("{m:62,5k €}", 62500, 62500, "EUR", None),
    ("{m:60–75 TEUR}", 60000, 75000, "EUR", None),
    ("{m:70 T€}", 70000, 70000, "EUR", None),
    ("{m:55 Tsd. Euro im Jahr}", 55000, 55000, "EUR", "year"),
    ("{m:$900k - $1.2M}", 900000, 1200000, "USD", None),
    ("{m:ab EUR 2.914,30 brutto pro Monat}", 2914.3, None, "EUR", "month"),
    ("{m:€ 3.100,-- brutto monatlich (14x)}", 3100, 3100, "EUR", "month"),
    ("{m:14 x € 2.700,– brutto}", 2700, 2700, "EUR", None),
    ("{m:CHF 92'000.– bis 108’000.– pro Jahr}", 92000, 108000, "CHF", "year"),
    ("{m:Fr. 5'400.-/Monat}", 5400, 5400, "CHF", "month"),
    ("{m:52\u202f000 € jährlich}", 52000, 52000, "EUR", "year"),
    ("{m:Stundenlohn von 16,80 €}", 16.8, 16.8, "EUR", "hour"),
    ("{m:3.400 € bei 38,5 Stunden}", 3400, 3400, "EUR", None),
    ("{m:3.400 € brutto bei 38,5 Stunden pro Woche}", 3400, 3400, "EUR", None),
    ("{m:£24,000 for 30 hours per week}", 24000, 24000, "GBP", None),
    ("{m:£450 per day}", 450, 450, "GBP", "day"),
    ("{m:$2,100 bi-weekly}", 2100, 2100, "USD", "fortnight"),
    ("{m:$80,000+}", 80000, None, "USD", None),
    ("{m:£41,000 + £2,500 allowance}", 41000, 41000, "GBP", None),
    ("{m:£41,000 plus £2,500 car allowance and bonus}", 41000, 41000, "GBP", None),
    ("{m:$95,000 and a $5,000 signing bonus}", 95000, 95000, "USD", None),
    ("{m:$90,000 + 10% bonus}", 90000, 90000, "USD", None),
    ("{m:CA$70,000}", 70000, 70000, "CAD", None),
    ("{m:$70,000} CAD per year", 70000, 70000, "CAD", "year"),
    ("{m:₹12,00,000 a year}", 1200000, 1200000, "INR", "year"),
    ("Salary: up to {m:£52,000}", None, 52000, "GBP", None),
    ("Pay is no less than {m:$21 an hour}", 21, None, "USD", "hour"),
    ("Das Jahresbruttogehalt liegt bei {m:EUR 58.000}.", 58000, 58000, "EUR", "year"),
    ("Annual salary:\n{m:$64,000}", 64000, 64000, "USD", "year"),
    ("Salary per hour: {m:£12.10}", 12.1, 12.1, "GBP", "hour"),
    ("37.5 hours per week {m:£29,000}", 29000, 29000, "GBP", None),
    ("{m:$64,000}, annual bonus and more", 64000, 64000, "USD", None),
    ("{m:$64,000}\nMonthly team lunch", 64000, 64000, "USD", None),
    ("We pay ${m:130,000}.", 130000, 130000, "USD", None),
    ("im ersten Jahr 1.{m:240,50 €}", 1240.5, 1240.5, "EUR", None),
    ("{m:$35.00/hr}. - $42.00/hr.", 35, 42, "USD", "hour"),
    ("£31,000 to {m:£36,500} a year", 31000, 36500, "GBP", "year"),
    ("Gehalt: {m:3}.400 bis 3.900 € pro Monat", 3400, 3900, "EUR", "month"),
    ("Salary: 45-{m:55k}", 45000, 55000, None, None),
    ("Pay: {m:$17}.50 per hour", 17.5, 17.5, "USD", "hour"),
    ("Tier 2-{m:$24.76 hourly}", 24.76, 24.76, "USD", "hour"),
    ("{m:Tier 2 - $24.76 hourly}", 24.76, 24.76, "USD", "hour"),
    ("{m:£30,000} - 25 days holiday", 30000, 30000, "GBP", None),
    ("{m:$50,000} - 401k match", 50000, 50000, "USD", None),
    ("{m:$50,000} - $2,000 for books", 50000, 50000, "USD", None),
    ("{m:EUR 51.200,40/38},5 Wochenstunden", 51200.4, 51200.4, "EUR", None),
    ("{m:$16 per hour or $33,280 per year}", 16, 16, "USD", "hour"),
    ("{m:$70,000K - 90,000K}", 70000, 90000, "USD", None),
    ("{m:$90K-110}", 90000, 110000, "USD", None),
    ("{m:1,2 Mio}. €", 1200000, 1200000, "EUR", None),
    ("{m:bis 80.000 € p.} a.", None, 80000, "EUR", "year"),
    ("{m:$30 per} hour", 30, 30, "USD", "hour"),
    ("{m:$3,000 semi-monthly}", 3000, 3000, "USD", None),
    ("{m:$15.375 per hour}", 15.375, 15.375, "USD", "hour"),
    ("{m:$28.8462 - $35.1000 Hourly}", 28.85, 35.1, "USD", "hour"),
    ("{m:Stundenlohn 15€50}", 15.5, 15.5, "EUR", "hour"),
    ("{m:₹8 - 12 lakhs per annum}", 800000, 1200000, "INR", "year"),
    ("{m:INR 12-18 LPA}", 1200000, 1800000, "INR", "year"),
    ("{m:€ 3.000 brutto (14 x pro Jahr}", 3000, 3000, "EUR", "month"),
    ("Gehalt 14 x jährlich {m:€ 3.000 brutto}", 3000, 3000, "EUR", "month"),
    ("{m:€ 2.900} (14-mal jährlich)", 2900, 2900, "EUR", "month"),
    ("{m:$65,000 paid weekly}", 65000, 65000, "USD", None),
    ("{m:$1,650 weekly pay}", 1650, 1650, "USD", "week"),
    ("{m:52.000 € ja\u0308hr\xadlich}", 52000, 52000, "EUR", "year"),
    ("Salary including car allowance: {m:£48,000}", 48000, 48000, "GBP", None),
    ("Grundgehalt + Provision: {m:70.000 €}", 70000, 70000, "EUR", None),
    ("Gehalt: {m:3.200 €} Schichtzulage Jobrad", 3200, 3200, "EUR", None),
]


@pytest.mark.parametrize(("marked", "low", "high", "currency", "period"), SALARIES)
def test_salary(read, marked, low, high, currency, period):
    assert read(marked).facts[0].value == Value(min=low, max=high, currency=currency, period=period)


@pytest.mark.parametrize(
    "marked",
    [
        "Night shift differential - {m:$4.00 / hour}",
        "plus a location allowance of {m:£4,000 per annum}",
        "and a {m:$10,000} signing bonus",
        "{m:20.000 € Provision}",
        "{m:low to mid 70's annually}",
        "$95,000 + {m:super}",
    ],
)
def test_what_is_no_base_pay_has_no_value(read, marked):
    assert read(marked).facts[0].value is None


@pytest.mark.parametrize("grade", ["Entgeltgruppe 9b TVöD", "E 13/14 TV-L", "Band 8a", "GS-12", "A 7m bis A 9", "TV-V"])
def test_a_grade_is_no_amount(grade):
    assert parse_salary(grade) == Value(grade=grade)


def test_a_grade_beside_an_amount():
    assert parse_salary("Band 4 £26,530") == Value(min=26530, max=26530, currency="GBP", grade="Band 4")


@pytest.mark.parametrize(
    ("marked", "least", "most"),
    [
        ("{y:4+ years}", 4, None),
        ("{y:2 years}", 2, None),
        ("{y:2–4 Jahre}", 2, 4),
        ("{y:zwei bis vier Jahre}", 2, 4),
        ("{y:between 3 and 6 years}", 3, 6),
        ("{y:Four (4) to six (6) years}", 4, 6),
        ("{y:mindestens vierjährige}", 4, None),
        ("{y:ein halbes Jahr}", 0.5, None),
        ("{y:zweieinhalb Jahre}", 2.5, None),
        ("{y:1,5 Jahre}", 1.5, None),
        ("at least {y:.5 years}", 0.5, None),
        ("at least .{y:5 years}", 0.5, None),
        ("{y:.5 - 2 years}", 0.5, 2),
        ("You know Java.{y:5 years} in retail", 5, None),
        ("{y:eine mindestens dreijährige}", 3, None),
        ("{y:eighteen months}", 1.5, None),
        ("{y:6 months to 2 years}", 0.5, 2),
        ("{y:6 months to 6 years}", 0.5, 6),
        ("{y:a decade}", 10, None),
        ("{y:bis zu 3 Jahre}", None, 3),
        ("no more than {y:two years}", None, 2),
        ("no less than {y:two years}", 2, None),
        ("{y:2 years} or less", None, 2),
        ("with 3-{y:5 years} behind you", 3, 5),
        ("Skills4 - {y:6 years}", 4, 6),
        ("{y:ten (10}) to fifteen (15) years", 10, 15),
        ("zwei bis {y:drei Jahre}", 2, 3),
        ("over 5.{y:5 years}", 5.5, None),
        ("{y:at least 6}\nmonths", 0.5, None),
        ("{t:Python 3} - {y:5 years}", 5, None),
        ("Windows 10 - {y:2 years}", 2, None),
        ("twenty-{y:one years}", 21, None),
        ("{y:No more than 3 years}", None, 3),
        ("{y:No fewer than 3 years}", 3, None),
        ("Level 2 - {y:5 years}", 5, None),
        ("Analyst 10 - {y:One year}", 1, None),
        ("{y:1 year and 6 months}", 1.5, None),
        ("{y:a year or two}", 1, 2),
        ("{y:mindestens 4 Semester}", 2, None),
        ("{y:≥ 5 J}.", 5, None),
        ("Experience: {y:0-3}", 0, 3),
    ],
)
def test_experience(read, marked, least, most):
    assert read(marked).facts[0].value == Value(min_years=least, max_years=most)


@pytest.mark.parametrize(
    "vague", ["mehrjährige", "eine mehrjährige", "einige Jahre", "einschlägige", "several years", "2,000 hours"]
)
def test_no_years_are_guessed(vague):
    assert parse_experience(vague) is None


@pytest.mark.parametrize(
    "marked",
    [
        "within the last {y:5 years}",
        "in den {y:letzten drei Jahren}",
        "{y:at least 21 years} of age",
        "Age: {y:20–26 years}",
        "Du bist {y:mindestens 18 Jahre} alt",
        "{y:2:1 degree}",
    ],
)
def test_other_numbers_are_no_experience(read, marked):
    assert read(marked).facts[0].value is None


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(1000, 999_999), st.integers(0, 99), st.sampled_from([",.", ".,", "'.", " ,"]))
def test_any_grouping_gives_the_amount(whole, cents, marks):
    written = f"{whole:,}".replace(",", marks[0]) + f"{marks[1]}{cents:02} EUR"
    assert parse_salary(written).min == pytest.approx(whole + cents / 100)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"0159.,'-+ k$€{}¤٣²İ", "Band ", " bis ", "Jahre", "000"]), max_size=14).map("".join))
def test_any_text_gives_ordered_bounds_or_nothing(text):
    salary, experience = parse_salary(text, text, text) or Value(), parse_experience(text, text, text) or Value()
    for low, high in (salary.min, salary.max), (experience.min_years, experience.max_years):
        assert low is None or high is None or low <= high
