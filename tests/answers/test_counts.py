"""Every figure of `top` against a plain count."""

from collections import defaultdict

import polars as pl
import pytest

from jobsift import skill_matrix, top
from jobsift.ad import Ad
from jobsift.answers import ranking, tally
from jobsift.errors import InputError
from jobsift.files import Writer
from jobsift.files.schema import to_frame

NEEDS = ["required", "optional", "duties", "elsewhere"]


def need_of(spans):
    if any(span.section == "requirements" and not span.optional for span in spans):
        return "required"
    if any(span.optional for span in spans):
        return "optional"
    return "duties" if any(span.section == "job" for span in spans) else "elsewhere"


def plain_count(ads, group_of=lambda ad: None, weight_of=lambda ad: 1, spans_of=lambda ad: ad.skills):
    rows = {}
    for group in {group_of(ad) for ad in ads}:
        members = [ad for ad in ads if group_of(ad) == group]
        total = sum(map(weight_of, members))
        having = defaultdict(list)
        for ad in members:
            for text in {span.text for span in spans_of(ad)}:
                having[text].append((ad, need_of([span for span in spans_of(ad) if span.text == text])))
        for text, found in having.items():
            rows[group, text] = {
                "ads": len(found),
                "employers": len({ad.meta["company"] for ad, _ in found} - {None}),
                "share": sum(weight_of(ad) for ad, _ in found) / total,
                "total_ads": len(members),
                "has_offer": sum(any(part.label == "offer" for part in ad.sections) for ad in members) / len(members),
            } | {need: sum(weight_of(ad) for ad, its in found if its == need) / total for need in NEEDS}
    return rows


def assert_equal(table, expected):
    rows = {(row.get("group"), row["concept"] or row["name"]): row for row in table.to_dicts()}
    assert rows.keys() == expected.keys()
    assert len(rows) == table.height
    for key, row in rows.items():
        figures = {name: value for name, value in expected[key].items() if name in row}
        assert {name: row[name] for name in figures} == pytest.approx(figures), key


def within(limit, by):
    position = pl.int_range(pl.len())
    return (position.over("group") if by else position) < limit


def test_all_ads(results, counted, market):
    table = top(results)
    assert_equal(table, plain_count(counted))
    assert table["share"].is_sorted(descending=True)
    assert table["errors"][0] == sum(bool(ad.error) for ad in market) > 0
    assert table["duplicates"][0] == sum(bool(ad.duplicate_of and not ad.error) for ad in market) > 0


@pytest.mark.parametrize(
    ("by", "group_of"),
    [
        ("sector", lambda ad: ad.meta["sector"] or None),
        ("Company", lambda ad: ad.meta["company"]),
        ("language", lambda ad: ad.language),
        ("date:month", lambda ad: ad.meta["date"][:7]),
        ("year", lambda ad: "2025"),
    ],
)
def test_weighted_groups(results, counted, by, group_of, monkeypatch):
    monkeypatch.setattr(tally, "_SLICE", 150)  # so that the mentions come in several slices
    assert_equal(top(results, by=by, weight="w"), plain_count(counted, group_of, lambda ad: ad.meta["w"]))


def test_kinds_sections_and_benefits(results, counted):
    def soft_duties(ad):
        return [skill for skill in ad.skills if skill.kind == "soft" and skill.section == "job"]

    assert_equal(top(results, kind="soft", section="job"), plain_count(counted, spans_of=soft_duties))
    benefits = top(results, kind="benefit")
    assert_equal(benefits, plain_count(counted, spans_of=lambda ad: ad.facts))
    assert "required" not in benefits.columns


@pytest.mark.parametrize(
    ("options", "keep"),
    [
        ({"language": "de"}, lambda ad: ad.language == "de"),
        ({"where": ["sector=CARE", "sector=trade"]}, lambda ad: ad.meta["sector"] in ("care", "trade")),
        ({"where": {"sector": ["care"], "w": 7}}, lambda ad: ad.meta["sector"] == "care" and ad.meta["w"] == 7),
        ({"where": ["sector!=care", "sector!="]}, lambda ad: ad.meta["sector"] in ("trade", "software")),
        ({"where": ["date >= 2025-07-01", "w<2"]}, lambda ad: ad.meta["date"] >= "2025-07" and ad.meta["w"] < 2),
        ({"where": "company~m 1"}, lambda ad: "m 1" in (ad.meta["company"] or "")),
    ],
)
def test_filters(results, counted, options, keep):
    assert_equal(top(results, **options), plain_count(list(filter(keep, counted))))


@pytest.mark.parametrize("need", NEEDS)
def test_one_need_gets_its_own_share(results, counted, need):
    shares = {row["concept"] or row["name"]: row["share"] for row in top(results, need=need).to_dicts()}
    assert shares == pytest.approx({text: row[need] for (_, text), row in plain_count(counted).items()})


def test_roll_up_by_kind(results, counted):
    for row in top(results, rollup="kind", by="language").to_dicts():
        ads = [ad for ad in counted if ad.language == row["group"]]
        numbers = [len({skill.text for skill in ad.skills if skill.kind == row["name"]}) for ad in ads]
        assert row["ads"] == sum(number > 0 for number in numbers)
        assert row["per_ad"] == pytest.approx(sum(numbers) / len(ads))
        assert row["per_ad_low"] < row["per_ad"] < row["per_ad_high"]


def test_roll_up_by_esco_group(make, results):
    ads = [make(job="[tool python] [tool sql] [hard knots]"), make(job="[tool sql]"), make(job="[hard knots]")]
    for skill in (skill for ad in ads for skill in ad.skills if skill.kind == "tool"):
        skill.group = "computing"
    assert top(ads, rollup="esco").select("name", "ads", "per_ad").rows() == [("computing", 2, 1.0)]
    with pytest.raises(InputError, match="--taxonomy"):
        top(results, rollup="esco")


def test_limit_gives_the_head_of_each_group(results, monkeypatch):
    monkeypatch.setattr(tally, "_SLICE", 150)
    heads = top(results, by="company").filter(within(2, "company"))
    assert top(results, by="company", limit=2).equals(heads)


@pytest.mark.parametrize("by", [None, "sector"])
def test_the_quick_way_to_a_short_list_is_exact(make, results, monkeypatch, by):
    monkeypatch.setattr(ranking, "_LARGE_GROUP", 1)
    for limit in (1, 4):  # skills without a concept are among the commonest here
        assert top(results, by=by, limit=limit).equals(top(results, by=by).filter(within(limit, by)))
    jobs = ["[tool python] [tool sql]", "[tool python] [tool sql] [hard knots]", "[tool python]"]
    ads = [make(meta={"sector": sector}, job=job) for job in jobs for sector in "ab"]
    expected = top(ads, by=by).filter(within(2, by))
    monkeypatch.delattr(ranking, "read_terms")
    assert top(ads, by=by, limit=2).equals(expected)


def test_a_followed_skill_has_a_row_where_no_ad_names_it(make):
    ads = [make(meta={"city": city}, job=job) for city, job in [("A", "[soft teamwork]"), ("B", "-"), ("B", "-")]]
    table = top(ads, by="city", skill="Teamfähigkeit", names="de")
    assert table.select("group", "name", "share").rows() == [("B", "Teamfähigkeit", 0), ("A", "Teamfähigkeit", 1)]
    assert table["high"][0] > 0.5


def test_distinctive_is_not_what_is_common_everywhere(make):
    def ads_of(sector, skill):
        job = ["[soft teamwork]", f"[soft teamwork] [hard {skill}]"]
        return [make(meta={"sector": sector, "company": f"{sector}{n}"}, job=job[n % 2]) for n in range(20)]

    table = top(ads_of("fish", "eels") + ads_of("toys", "kites"), by="sector", distinctive=True)
    assert table.select("group", "name", "share", "others").rows() == [
        ("fish", "eels", 0.5, 0),
        ("toys", "kites", 0.5, 0),
    ]


def test_one_employers_template_is_less_distinctive_than_a_habit_of_many(make):
    ads = [make(meta={"sector": "a", "company": "Big"}, job="[hard template]") for _ in range(12)]
    ads += [make(meta={"sector": "a", "company": f"a{n}"}, job="[hard habit]" if n % 3 else "-") for n in range(15)]
    ads += [make(meta={"sector": "b", "company": f"b{n}"}, job="-") for n in range(50)]
    assert top(ads, by="sector", distinctive=True).select("name", "ads").rows() == [("habit", 10), ("template", 12)]


def test_a_term_has_one_kind(make):
    ads = [make(job="[hard python] [soft knots]"), make(job="[hard knots]"), make(job="[hard knots]")]
    assert top(ads).select("name", "kind", "ads").rows() == [("knots", "hard", 3), ("Python", "tool", 1)]


def test_a_concept_of_the_users_taxonomy_keeps_its_name(make):
    ad = make(job="[hard Knot tying]")
    ad.skills[0].concept = "K-17"
    assert top([ad]).select("name", "concept").rows() == [("Knot tying", "K-17")]


def test_matrix_keeps_the_ads_without_skills(results, counted):
    table = skill_matrix(results, need="required", by="sector", weight="w")
    assert table["id"].to_list() == [ad.id for ad in counted]
    for column, text in [("tool_python", "python"), ("hard_eel_smoking", "eel smoking")]:
        expected = [int(need_of([skill for skill in ad.skills if skill.text == text]) == "required") for ad in counted]
        assert table[column].to_list() == expected
    assert any(not ad.skills for ad in counted)
    assert {"group", "employer", "weight", "length", "has_offer"} < set(table.columns)


def test_matrix_columns_stay_apart(make):
    assert skill_matrix([make(job="[tool x+] [tool x#]")]).columns[-2:] == ["tool_x", "tool_x_2"]


def test_every_form_of_results_gives_the_same_table(results, market, tmp_path):
    Writer(tmp_path / "a.jsonl.gz", text=False).write(market)
    for name, part in [("b1.parquet", market[:100]), ("b2.parquet", market[100:])]:
        Writer(tmp_path / name).write(part)
    flat = (
        to_frame(market)
        .with_columns(pl.col("meta").str.json_path_match(f"$.{name}").alias(name) for name in ("company", "sector"))
        .drop("meta")
    )
    pandas = pytest.importorskip("pandas").DataFrame(flat.to_dicts())
    expected = top(results, by="sector")
    for source in [
        tmp_path / "a.jsonl.gz",
        tmp_path / "b*.parquet",
        iter(market),
        pl.scan_parquet(results),
        flat,
        pandas,
    ]:
        assert top(source, by="sector").equals(expected)


def test_labelled_records_get_names_and_sections():
    labels = {"sections": [{"label": "requirements", "start": 0, "end": 18}], "facts": []}
    skills = [{"start": 0, "end": 18, "kind": "language"}]
    ad = Ad.from_dict({"text": "Englischkenntnisse", "language": "de", "skills": skills} | labels)
    assert top([ad]).select("name", "required").rows() == [("English", 1)]
    assert ad.skills[0].name is None


def test_ads_without_any_skill(make):
    for options in [{}, {"kind": "benefit"}, {"rollup": "kind"}, {"by": "language", "limit": 3}]:
        assert top([make(job="Nothing.")], **options).height == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "region"}, "no column 'region'; they have .*sector"),
        ({"by": "sector:month"}, "must hold dates"),
        ({"by": "occupation"}, "--taxonomy"),
        ({"kind": "tools"}, "kind must be one of tool, hard"),
        ({"kind": "soft,benefit"}, "apart"),
        ({"section": "profile"}, "section must be one of company, job"),
        ({"need": "must"}, "need must be one of required"),
        ({"names": "fr"}, "names must be one of en, de"),
        ({"weight": "sector"}, "a weight must be a number"),
        ({"where": "sector"}, "a condition must be"),
        ({"where": "sector>3"}, "cannot be compared"),
        ({"where": "sector=mining"}, "no ad is left to count.*300 outside the filter"),
        ({"skill": "juggling"}, "no ad names 'juggling'"),
        ({"distinctive": True}, "two groups"),
        ({"limit": 0}, "limit must be"),
    ],
)
def test_a_bad_question_names_its_fault(results, options, message):
    with pytest.raises(InputError, match=message):
        top(results, **options)
