import csv
import datetime
import io
import json
import pickle

import polars as pl
import pytest

from jobsift import files
from jobsift.ad import Ad, Fact, Section, Skill, Value
from jobsift.errors import InputError
from jobsift.files.schema import SCHEMA, scan_results, to_frame

NESTED = ["out.jsonl", "out.jsonl.gz", "out.jsonl.xz", "out.jsonl.zst", "out.parquet"]


@pytest.fixture
def ads():
    cook = Ad(
        id="007",
        model="tagger-1",
        language="de",
        text="Köchin\n- Java\n- SQL\n20 €",
        sections=[Section("job", 0, 6), Section("requirements", 7, 19), Section("offer", 20, 24)],
        skills=[
            Skill(start=9, end=13, kind="tool", confidence=0.5, name="Java"),
            Skill(start=16, end=19, kind="tool", optional=True),
        ],
        facts=[Fact(start=0, end=6, kind="title"), Fact(start=20, end=24, kind="salary", value=Value(min=20))],
        meta={"zip": "01067", "place": {"city": "Ulm"}, "tags": ["a"]},
    )
    return [cook, Ad(id="2", model="tagger-1", error="no text", meta={"language": "fr", "rating": -1.5})]


def table(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def years(ad):
    return {"min_years": 2.5 if ad.facts else None}


@pytest.mark.parametrize("name", NESTED)
def test_records_come_back_unchanged(tmp_path, ads, name):
    files.Writer(tmp_path / name).write(ads)
    assert list(files.read_records(tmp_path / name)) == ads
    assert scan_results(tmp_path / name).collect().equals(to_frame(ads))
    assert files.holds_results(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    again = next(files.read_ads([tmp_path / name]))
    assert again == Ad(id="007", text=ads[0].text, meta=ads[0].meta)


@pytest.mark.parametrize("name", [*NESTED, "out.csv"])
def test_parts_join_to_the_same_file_however_they_are_spooled(tmp_path, ads, name):
    writer = pickle.loads(pickle.dumps(files.Writer(tmp_path / name)))
    parts = [writer.encode([ad]) for ad in ads]
    outputs = []
    for spooled in (parts, [b"".join(parts)]):
        spools = [tmp_path / f"{n}.part" for n in range(len(spooled))]
        for spool, data in zip(spools, spooled, strict=True):
            spool.write_bytes(data)
        writer.join(spools)
        outputs.append(writer.path.read_bytes())
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("name", NESTED)
def test_no_ads_and_no_text(tmp_path, ads, name):
    files.Writer(tmp_path / name).write([])
    assert scan_results(tmp_path / name).collect().schema == SCHEMA
    files.Writer(tmp_path / name, text=False).write(ads)
    bare, _ = files.read_records(tmp_path / name)
    assert (bare.text, bare.skills, ads[0].text[:6]) == (None, ads[0].skills, "Köchin")


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet", "out.csv"])
def test_odd_characters_and_values_do_not_crash(tmp_path, name):
    meta = {"day": datetime.date(2024, 3, 1), "pay": float("nan"), "\udc80": ["\ud83d"], "big": 10**30}
    files.Writer(tmp_path / name).write([Ad(text="a\ud83d\0b", sections=[], meta=meta)])
    if name == "out.csv":
        [row] = table(tmp_path / name)
        assert (row["text"], row["day"], row["pay"]) == ("a\ufffd\ufffdb", "2024-03-01", "")
    else:
        [ad] = files.read_records(tmp_path / name)
        half = chr(0xD83D) if name == "out.jsonl" else "\ufffd"
        assert ad.text == f"a{half}\0b"
        assert (ad.meta["day"], ad.meta["pay"], ad.meta["big"]) == ("2024-03-01", None, 10**30)


def test_csv_by_ad(tmp_path, ads):
    path = tmp_path / "out.csv"
    files.Writer(path, summarise=years).write(ads)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    cook, failed = table(path)
    expected = {"id": "007", "job_title": "Köchin", "skills_required": "Java", "skills_optional": "SQL"}
    expected |= {"section_requirements": "'- Java\n- SQL", "min_years": "2.5", "place.city": "Ulm", "zip": "01067"}
    assert expected.items() <= cook.items()
    assert {"error": "no text", "language": "", "meta_language": "fr", "rating": "-1.5"}.items() <= failed.items()


def test_our_own_csv_is_read_by_its_text_alone(tmp_path, ads):
    ads[0].skills[0].name = "the Java programming language"
    files.Writer(tmp_path / "out.csv").write(ads)
    assert next(files.read_ads([tmp_path / "out.csv"])).text == ads[0].text


def test_csv_without_text_and_for_a_german_excel(tmp_path, ads):
    files.Writer(tmp_path / "out.csv", text=False, semicolons=True, summarise=years).write(ads)
    cook, _ = table(tmp_path / "out.csv", delimiter=";")
    assert cook["min_years"] == "2,5"
    assert not {"text", "section_job"} & cook.keys()


def test_csv_by_skill_keeps_ads_without_skills(tmp_path, ads):
    files.Writer(tmp_path / "out.csv", rows="skill").write(ads)
    rows = [(row["id"], row["skill"], row["optional"], row["zip"]) for row in table(tmp_path / "out.csv")]
    assert rows == [("007", "Java", "FALSE", "01067"), ("007", "SQL", "TRUE", "01067"), ("2", "", "", "")]


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " \n=1", "＝1"])
def test_nothing_becomes_a_formula(tmp_path, formula):
    files.Writer(tmp_path / "out.csv").write([Ad(id=formula, text=formula, meta={formula: formula})])
    [row] = table(tmp_path / "out.csv")
    assert row["id"] == row["text"] == row[f"'{formula}"] == f"'{formula}"
    text = files.table_csv(pl.DataFrame({"name": [formula]}))
    assert list(csv.reader(io.StringIO(text, newline="")))[1] == [f"'{formula}"]


def test_a_text_too_long_for_a_cell_continues_in_the_next(tmp_path):
    files.Writer(tmp_path / "out.csv").write([Ad(text="a" * 40_000)])
    [row] = table(tmp_path / "out.csv")
    assert (len(row["text"]), len(row["text_continued_2"])) == (32_000, 8000)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")
    with pytest.raises(OSError, match="full"), files.replacing(path) as scratch:
        scratch.write_bytes(b"half")
        raise OSError("full")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("name", "options"), [("out.xlsx", {}), ("out.csv.gz", {}), ("out.jsonl", {"rows": "skill"})])
def test_impossible_outputs_are_refused_at_once(tmp_path, name, options):
    with pytest.raises(InputError, match=r"\.csv"):
        files.Writer(tmp_path / name, **options)


def span(start, end, kind="tool", **more):
    return {"start": start, "end": end, "kind": kind, **more}


def labelled(tmp_path, **labels):
    path = tmp_path / "gold.jsonl"
    lines = [{"text": "fine", "company": "Us"}, {"text": "Java and SQL", **labels}]
    path.write_text("\n\n".join(map(json.dumps, lines)), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ({"skills": [span(0, 13)]}, "outside the text"),
        ({"skills": [span(4, 4)]}, "empty"),
        ({"skills": [span(0, 4)], "facts": [span(2, 8, "title")]}, "overlaps"),
        ({"skills": [span(0, 4, "magic")]}, "kind must be one of"),
        ({"skills": [span(0, 4, text="SQL")]}, "the text there, 'Java'"),
        ({"sections": [{"label": "job", "start": 0, "end": 5}, {"label": "offer", "start": 4, "end": 9}]}, "overlaps"),
        ({"skills": "Java"}, "not a jobsift record"),
        ({"format": 99}, "upgrade"),
    ],
)
def test_bad_labels_are_refused_by_file_and_line(tmp_path, labels, cause):
    with pytest.raises(InputError, match=rf"gold\.jsonl, line 3: .*{cause}"):
        list(files.read_records(labelled(tmp_path, **labels)))


def test_kinds_of_ones_own_may_nest(tmp_path):
    path = labelled(tmp_path, skills=[span(0, 12, "skill"), span(0, 4, "knowledge")])
    first, second = files.read_records(path, own_kinds=True)
    assert (first.meta, second.skills[1].text) == ({"company": "Us"}, "Java")


def test_raw_ads_are_not_results(tmp_path):
    assert not files.holds_results(labelled(tmp_path, skills=["Java"]))
    with pytest.raises(InputError, match=r"missing\.jsonl: No such file"):
        list(files.read_records(tmp_path / "missing.jsonl"))
