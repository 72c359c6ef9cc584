from datetime import date

import polars as pl
import pytest

from jobsift import top
from jobsift.ad import Occupation
from jobsift.answers.dates import read_dates
from jobsift.errors import InputError
from jobsift.files import Writer


def test_dates_as_job_boards_write_them():
    written = [
        "2025-03-04", "2025-03-04T23:10:00-08:00", "2025-03-04 08:00:00", "2025/3/4", "20250304", "04.03.2025",
        "4.3.25", "Tue, 04 Mar 2025 10:00:00 GMT", "4 March 2025", "Mar 4, 2025", "1741089600", "1741089600000.0",
        "{'von': '2025-03-04'}",
    ]  # fmt: skip
    assert read_dates(pl.Series(written)).to_list() == [date(2025, 3, 4)] * len(written)
    assert read_dates(pl.Series(["3 days ago", "2025-02-30", None])).to_list() == [None] * 3


@pytest.mark.parametrize(("other", "month"), [("25/12/2024", 4), ("12/25/2024", 3)])
def test_the_column_shows_whether_the_day_comes_first(other, month):
    assert read_dates(pl.Series(["03/04/2025", other]))[0].month == month


@pytest.mark.parametrize("others", [[], ["25/12/2024", "12/25/2024"]])
def test_the_order_is_never_guessed(others):
    with pytest.raises(InputError, match="whether the day or the month"):
        read_dates(pl.Series(["03/04/2025", *others]))


@pytest.mark.parametrize("name", ['it\'s "x"', "^.*$", "*", "a:b", "name", "group", "row", "$.a[0]"])
def test_any_name_can_be_a_column(make, name):
    ads = [make(meta={name: value, "other": "no"}, job="[hard knots]") for value in (1, "1", 1.0, True, ["a", "b"])]
    assert top(ads, by=name).select("group", "ads").rows() == [("1", 3), ("a, b", 1), ("true", 1)]


def test_nested_columns(make):
    ads = [
        make(meta={"hiringOrganization": {"name": name}, "place": {"city": "Ulm"}}, job="[hard knots]")
        for name in "AAB"
    ]
    assert top(ads, by="place.city").select("group", "employers").rows() == [("Ulm", 2)]


def test_occupations_and_their_groups(make):
    ads = [make(job="[hard knots]") for _ in range(3)]
    for ad, (label, isco) in zip(ads, [("rigger", "7215"), ("welder", "7212")], strict=False):
        ad.occupation = Occupation(uri=label, label=label, isco=isco)
    assert top(ads, by="occupation")["group"].to_list() == ["rigger", "welder", None]
    assert top(ads, by="isco2").select("group", "ads").rows() == [("72", 2), (None, 1)]


def test_ads_without_a_weight_are_left_out_and_said_to_be(make, command, tmp_path):
    ads = [
        make(meta={"w": weight}, job=job) for weight, job in [("3", "[hard knots]"), ("1", "-"), ("", "-"), ("0", "-")]
    ]
    Writer(tmp_path / "r.jsonl").write(ads)
    shown = command("top", tmp_path / "r.jsonl", "--weight", "w").stdout
    assert "75.0" in shown
    assert "2 with no weight or weight 0" in shown


@pytest.mark.parametrize("weight", ["-1", "1,5", "nan", "inf"])
def test_a_bad_weight_is_refused(make, weight):
    with pytest.raises(InputError, match="a weight must be"):
        top([make(meta={"w": weight}, job="-")], weight="w")
