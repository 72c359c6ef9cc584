from msgspec.structs import replace

from jobsift.ad import Ad
from jobsift.meaning.values import Summary, summarize


def test_pay_is_the_range_over_statements_of_the_same_pay(read):
    ad = read(
        "{m:Band 5}\nLeeds: {m:£30,000}\nLondon: {m:£34,000 - £39,000 a year}\nNights: {m:£22 per hour}, {m:£500}"
    )
    assert summarize(ad) == Summary(
        salary_min=30000, salary_max=39000, salary_currency="GBP", salary_period="year", salary_grade="Band 5"
    )


def test_currencies_are_not_mixed_and_an_open_end_stays_open(read):
    summary = summarize(read("{m:from €60,000}, in Zurich {m:CHF 95,000}"))
    assert summary == Summary(salary_min=60000, salary_currency="EUR")


def test_years_are_the_longest_that_is_required(read):
    summary = summarize(read("{y:2 years} as a lead, {y:5-7 years} in all, ideally {y?:10 years}"))
    assert (summary.min_years, summary.max_years) == (5, 7)


def test_education_is_the_lowest_that_is_accepted(read):
    assert summarize(read("{q:Studium} oder {q:Ausbildung}")).education == "vocational"
    assert summarize(read("{q:Master's degree}; an {q?:apprenticeship} is a plus")).education == "master"
    assert summarize(read("{q?:PhD} preferred, {q:driving licence}")).education is None


def test_the_text_is_not_needed(read):
    ad = read("{q:BSc}, {y:3 years}, {m:$30/hour}")
    assert summarize(replace(ad, text=None)) == summarize(ad) != Summary()
    assert summarize(Ad(error="unreadable")) == Summary()
