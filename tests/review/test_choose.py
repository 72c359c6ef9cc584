import csv
import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from typer.testing import CliRunner

from jobsift import Analyzer
from jobsift.ad import Ad, Skill
from jobsift.cli import app
from jobsift.errors import InputError
from jobsift.files import read_records
from jobsift.labeller import Curves
from jobsift.training.review import draw, least_sure, random_sample
from jobsift.training.review.choose import doubt

BAKER = "Our bakery in the old town needs a baker who shapes sourdough loaves before dawn"
WELDER = "Shipyard seeks welders certified for aluminium hulls and confined spaces"
NURSE = "Night ward nurse wanted, caring for patients after cardiac surgery"


class Doubter:
    """Stands in for an analyzer, and is as sure of an ad as its meta says."""

    def with_curves(self, ad):
        skills = [Skill(start=0, end=3, kind="hard", confidence=ad.meta["sure"])] * 20
        return Ad(id=ad.id, text=ad.text, skills=skills, error=ad.error), None


def ad(id, text, sure=0.5, **fields):
    return Ad(id=id, text=text, meta={"sure": sure}, **fields)


def ids(ads):
    return [ad.id for ad in ads]


def test_the_least_sure_come_first():
    ads = [ad("a", BAKER, 0.9), ad("b", WELDER, 0.4), ad("c", NURSE, 0.6)]
    assert ids(least_sure(ads, 2, Doubter())) == ["b", "c"]


def test_a_doubtful_template_is_picked_once():
    ads = [ad("baker", f"{BAKER}.{'!' * number}", 0.4) for number in range(30)]
    ads += [ad("welder", WELDER, 0.6), ad("nurse", NURSE, 0.7)]
    assert ids(least_sure(ads, 3, Doubter())) == ["baker", "welder", "nurse"]


def test_ads_like_the_corrected_ones_come_last():
    ads = [ad("same", BAKER, 0.4), ad("alike", f"{BAKER}!", 0.4), ad("new", WELDER, 0.8)]
    assert ids(least_sure(ads, 5, Doubter(), skip=[Ad(text=BAKER)])) == ["new", "alike"]


def test_doubt_counts_sections_and_discounts_scraps():
    def sections(tokens, sure):
        return doubt(Ad(), Curves(("job", "offer"), np.arange(tokens), np.tile([sure, 1 - sure], (tokens, 1))))

    assert sections(500, 0.7) > sections(5, 0.5) > sections(500, 1) == 0


def test_every_item_is_equally_likely_to_be_drawn():
    counts = Counter(item for seed in range(2000) for item in draw(iter(range(10)), 3, seed))
    assert all(520 < counts[item] < 680 for item in range(10))
    assert draw(range(100), 5, seed=1) == draw(range(100), 5, seed=1)


def test_a_sample_ignores_doubt_and_leaves_out_what_counts_leave_out():
    ads = [ad("a", BAKER, error="unreadable"), ad("b", BAKER, duplicate_of="x"), ad("c", NURSE, 1), ad("d", WELDER, 0)]
    assert ids(random_sample(ads, 1, Doubter())) == ["c"]


@pytest.mark.parametrize("choose", [least_sure, random_sample])
def test_without_a_usable_ad_the_cause_is_named(choose):
    with pytest.raises(InputError, match="no ad can be picked: the ad has no text"):
        choose([Ad(text="")], 5, Analyzer())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "ads.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            [f"n{n}", f"{text} 🚀\r\nYou have experience with Excel."] for n, text in enumerate([BAKER, WELDER, NURSE])
        ]
        csv.writer(file).writerows([["id", "description"], *rows])
    return tmp_path


def run(command):
    assert CliRunner().invoke(app, command.split(), catch_exceptions=False).exit_code == 0


def test_the_loop_from_a_table_to_records_and_on_to_the_next_round(folder):
    run("pick ads.csv -n 2 -o tasks.json")
    tasks = json.loads((folder / "tasks.json").read_bytes())
    export = [{**task, "annotations": task["predictions"]} for task in tasks]
    (folder / "export.json").write_text(json.dumps(export), encoding="utf-8")
    run("import-labels export.json -o corrected.jsonl")
    corrected = list(read_records(folder / "corrected.jsonl"))
    assert len(corrected) == 2
    assert all("🚀" in ad.text and "Excel" in [skill.text for skill in ad.skills] for ad in corrected)

    run("pick ads.csv --random --skip corrected.jsonl -o audit.jsonl")
    assert sorted(ids([*corrected, *read_records(folder / "audit.jsonl")])) == ["n0", "n1", "n2"]


@pytest.mark.parametrize(
    "command", ["pick ads.csv --skip mine.jsonl -o mine.jsonl", "import-labels mine.jsonl -o mine.jsonl"]
)
def test_corrections_are_never_overwritten_by_their_own_command(folder, command):
    (folder / "mine.jsonl").write_bytes(b"precious")
    with pytest.raises(InputError, match="also an input"):
        run(command)
    assert (folder / "mine.jsonl").read_bytes() == b"precious"


def test_one_bad_label_stops_the_import(folder):
    run("pick ads.csv -o tasks.json")
    tasks = json.loads((folder / "tasks.json").read_bytes())
    tasks[1]["predictions"][0]["result"][0]["value"]["labels"] = ["perks"]
    export = [{**task, "annotations": task["predictions"]} for task in tasks]
    (folder / "export.json").write_text(json.dumps(export), encoding="utf-8")
    result = CliRunner().invoke(app, ["import-labels", "export.json", "-o", "corrected.jsonl"])
    assert isinstance(result.exception, InputError)
    assert "export.json, line 1" in result.output
    assert not (folder / "corrected.jsonl").exists()
    run("import-labels export.json --kind perks -o corrected.jsonl")


def test_picking_needs_no_torch(folder):
    code = "import sys; sys.modules['torch'] = None; from jobsift.cli import main; main()"
    subprocess.run([sys.executable, "-c", code, "pick", "ads.csv", "-o", "tasks.json"], check=True)
    assert (folder / "tasks-config.xml").exists()
