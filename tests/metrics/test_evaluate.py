"""The `evaluate` command."""

import json

import pytest
from typer.testing import CliRunner

from jobsift import Analyzer
from jobsift.cli import app
from jobsift.errors import InputError

TEXT = "You have experience with PostgreSQL and Python, and you are fluent in English."


def record(id, *skills, **fields):
    spans = [{"start": TEXT.index(skill), "end": TEXT.index(skill) + len(skill), "kind": "tool"} for skill in skills]
    return {"id": id, "language": "en", "text": TEXT, "skills": spans} | fields


@pytest.fixture
def evaluate(tmp_path):
    def write(name, records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return str(tmp_path / name)

    def run(gold, predictions, *options):
        given = [] if predictions is None else ["--predictions", write("found.jsonl", predictions)]
        return CliRunner().invoke(
            app, ["evaluate", write("gold.jsonl", gold), *given, *options], catch_exceptions=False
        )

    return run


def languages(result):
    return json.loads(result.stdout)["languages"]


def test_predictions_are_found_by_id_and_scored_for_each_language(evaluate):
    gold = [record(1, "Python"), record(2, "Python", "PostgreSQL", language="de")]
    found = [record("2", "Python", text=None), record("extra"), record("1", "Python")]
    scores = languages(evaluate(gold, found, "--json"))
    assert {code: part["figures"]["skills_strict"]["value"] for code, part in scores.items()} == {
        "de": 66.67,
        "en": 100,
    }
    assert "sections_f" not in scores["en"]["figures"]


def test_gold_without_ids_is_paired_by_text(evaluate):
    found = [record("ads#1", text="Another ad"), record("ads#2", "Python")]
    assert "100.0 (100.0, 100.0)" in evaluate([record(None, "Python")], found).stdout


def test_a_missing_prediction_counts_as_missed_and_is_reported(evaluate):
    result = evaluate(
        [record(1, "Python"), record(2, "Python"), record(3) | {"skills": None}], [record(1, "Python")], "--json"
    )
    scores = languages(result)["en"]
    assert (scores["ads"], scores["failed"], scores["figures"]["skills_strict_r"]["value"]) == (2, 1, 50)
    assert "1 of 2 ads count as all missed" in result.stderr
    assert "Left out 1 of 3" in result.stderr


def test_the_chosen_method_is_run(evaluate):
    ad = Analyzer(sections="window")(TEXT)
    output = json.loads(evaluate([ad.to_dict()], None, "--sections", "window", "--json").stdout)
    assert output["models"] == [ad.model]
    assert output["languages"]["en"]["figures"]["sections_f"]["value"] == 100


def test_the_audit_compares_names_not_spellings(evaluate):
    gold = [record(number, "PostgreSQL") for number in range(8)]
    found = [record(number, "PostgreS" if number < 6 else "Python", text=None) for number in range(8)]
    [row] = languages(evaluate(gold, found, "--audit", "--json"))["en"]["audit"]
    assert (row["name"], row["recall"]["value"], row["share_error"]["value"]) == ("PostgreSQL", 75, -25)
    assert "-25.0" in evaluate(gold, found, "--audit").stdout.splitlines()[-1]


def test_a_kind_cannot_steer_the_terminal(evaluate):
    gold = [record(1) | {"skills": [{"start": 0, "end": 3, "kind": "[red]\x1b[2J"}]}]
    assert r"[red]\x1b[2J_overlap" in evaluate(gold, gold).stdout


@pytest.mark.parametrize(
    ("gold", "found", "options", "message"),
    [
        ([{"text": TEXT}], None, (), "no gold ad has sections"),
        ([record(1, text=None)], None, (), "need their text"),
        ([record(1, "Python", text="short")], None, (), "line 1"),
        ([record(1)], [record(2)], (), "no prediction has the id"),
        ([record(1)], [record(1), record(1)], (), "two predictions"),
        ([record(1), record(1, text="other")], [record(1)], (), "two different gold ads"),
        ([record(1)], [record(1, text="changed")], (), "another text"),
        ([record(1)], [record(1)], ("--sections", "window"), "scored as they are"),
        ([{"text": TEXT, "facts": []}], None, ("--audit",), "needs gold ads with skills"),
    ],
)
def test_bad_input_is_named(evaluate, gold, found, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(gold, found, *options)
