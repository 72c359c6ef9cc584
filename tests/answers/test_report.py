import base64
import io
import statistics

import polars as pl
import pytest
from selectolax.lexbor import LexborHTMLParser

from jobsift import report, top
from jobsift.ad import Value
from jobsift.errors import InputError
from jobsift.files import Writer

HOSTILE = "</script><script>alert(1)</script><img src=x onerror=alert(2)>'\"<b>&lt;{{7*7}}"


def saved_tables(path):
    """What each figure's "Save CSV" gives, by its title."""
    return {
        figure.css_first("h3").text(): pl.read_csv(io.BytesIO(base64.b64decode(link.attributes["href"].split(",")[1])))
        for figure in LexborHTMLParser(path.read_text(encoding="utf-8")).css("figure")
        for link in [figure.css_first("a[download]")]
    }


def paid(make, low, high, currency, period, years=None):
    ad = make(requirements="[experience some years] [tool python]", offer="[salary some money]")
    ad.facts[0].value = Value(min_years=years)
    ad.facts[1].value = Value(min=low, max=high, currency=currency, period=period)
    return ad


def show(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-drawn]", timeout=120_000)


@pytest.fixture(scope="module")
def written(results, tmp_path_factory):
    return report(results, tmp_path_factory.mktemp("report") / "report.html", by="sector", weight="w")


def test_the_numbers_are_those_of_top(written, results):
    tables, columns = saved_tables(written), ["name", "ads", "employers", "share", "low", "high", "total_ads"]
    for title, options in [("All skills", {}), ("Tools", {"kind": "tool"}), ("Benefits offered", {"kind": "benefit"})]:
        assert tables[title].select(columns).rows() == top(results, weight="w", **options).select(columns).rows()
    for title, by in [
        ("The commonest skills in each group", "sector"),
        ("The commonest skills over time", "date:month"),
    ]:
        expected = top(results, weight="w", by=by).drop_nulls("group")
        assert set(tables[title].filter(pl.col("ads") > 0).select("group", *columns).rows()) == set(
            expected.select("group", *columns).rows()
        )


def test_errors_are_grouped_without_their_paths(written):
    assert saved_tables(written)["Errors"].rows() == [("there is no text", 11)]
    assert "/private" not in written.read_text(encoding="utf-8")


def test_pay_never_mixes_currencies_or_periods(make, tmp_path):
    yearly = [(40_000 + 2000 * n, 50_000 + 2000 * n) for n in range(11)] + [(9e6, 9e6)]
    ads = [paid(make, low, high, "EUR", "year", years=2) for low, high in yearly]
    ads += [
        paid(make, 3000, None, "EUR", "month", 7),
        paid(make, 90_000, None, "CHF", "year"),
        paid(make, 20, 30, "EUR", None),
    ]
    tables = saved_tables(path := report(ads, tmp_path / "r.html"))
    assert tables["Pay"].select("unit", "median", "ads").rows() == [
        ("EUR per year", statistics.median((low + high) / 2 for low, high in yearly), 12),
        ("CHF per year", 90_000, 1),
        ("EUR per month", 3000, 1),
    ]
    assert tables["Pay in EUR per year"]["ads"].sum() == 12
    assert tables["Pay in EUR per year"]["below"].max() < 200_000
    assert "Not shown: 1 with an amount" in path.read_text(encoding="utf-8")
    years = tables["Least experience required"].filter(pl.col("ads") > 0)
    assert years.select("name", "ads", "total_ads").rows() == [("2 years", 12, 15), ("6 to 9 years", 1, 15)]


def test_the_size_does_not_grow_with_the_groups(make, tmp_path):
    ads = [
        make(meta={"c": f"{n // 2}" + "x" * 5000, "date": f"{1700 + n}-01-01"}, job=f"[hard s{n // 2}]")
        for n in range(300)
    ]
    assert report(ads, tmp_path / "r.html", by="c").stat().st_size < 2_500_000


def test_without_examples_no_text_is_in_the_report(make, tmp_path):
    ads = [make(job="Ring the secret number. [tool python]")]
    assert "secret" in report(ads, tmp_path / "a.html").read_text(encoding="utf-8")
    assert "secret" not in report(ads, tmp_path / "b.html", examples=0).read_text(encoding="utf-8")


def test_an_ad_with_nothing_in_it_and_unclear_dates(make, tmp_path):
    ads = [make(meta={"date": f"0{n % 2 + 1}/04/2025", "c": n % 2}, job="Nothing.") for n in range(4)]
    page = report(ads, tmp_path / "r.html", by="c").read_text(encoding="utf-8")
    assert "No ad names a skill" in page
    assert "No trend is shown, because" in page
    with pytest.raises(InputError, match="day or the month"):
        report(ads, tmp_path / "r.html", date="date")


def test_a_saved_page_is_not_overwritten(tmp_path):
    (tmp_path / "ad.html").write_text("<p>We are hiring.</p>", encoding="utf-8")
    with pytest.raises(InputError, match="overwritten"):
        report(tmp_path / "ad.html", tmp_path / "ad.html")


def test_charts_draw_offline_and_fit_wide_and_narrow(page, written):
    show(page, written)
    assert page.locator(".chart").count() == page.locator(".chart:has(.trace)").count() > 10
    with page.expect_download() as download:
        page.get_by_text("Save CSV").first.click()
    assert pl.read_csv(download.value.path()).equals(saved_tables(written)["All skills"])
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        page.locator(".chart").last.evaluate(
            "chart => new Promise(done => setInterval(() => chart.dataset.width == chart.clientWidth && done(), 50))"
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        cut_off = page.locator(".annotation-text").evaluate_all(
            """labels => labels.filter(label => {
                const [inner, outer] = [label, label.closest(".plot")].map(each => each.getBoundingClientRect());
                return inner.left < outer.left - 1 || inner.right > outer.right + 1;
            }).map(label => label.textContent)"""
        )
        assert cut_off == []


def test_markup_stays_text(page, make, command, tmp_path):
    job = f"🚀 {HOSTILE} [hard <b>x</b>] [hard {HOSTILE}] [title {HOSTILE}]"
    ads = [make(meta={HOSTILE: f"{HOSTILE}{n % 2}"}, job=job if n % 2 else "[hard y]") for n in range(6)]
    Writer(results := tmp_path / "&lt;i&gt;.jsonl").write(ads)
    command("report", results, "-o", tmp_path / "r.html", "--by", HOSTILE, "--employer", HOSTILE, "--title", HOSTILE)
    show(page, tmp_path / "r.html")
    assert page.title() == page.inner_text("h1") == HOSTILE
    assert "&lt;i&gt;.jsonl" in page.inner_text("header")
    assert HOSTILE in page.inner_text("#groups .lead")
    assert page.locator(".example mark").all_text_contents()[:3] == ["<b>x</b>", HOSTILE, HOSTILE]
    assert "<b>x</b>" in page.locator("#skills .annotation-text").all_text_contents()
    assert page.locator("img, main b, main script").count() == 0
