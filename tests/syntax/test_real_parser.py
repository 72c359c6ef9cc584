"""Training and explaining with spaCy itself."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from typer.testing import CliRunner

from jobsift import Analyzer
from jobsift.ad import Ad
from jobsift.cli import app
from jobsift.errors import InputError, ModelError
from jobsift.files import read_records
from jobsift.syntax.parser import load_parser
from jobsift.training.syntax import parses
from jobsift.training.syntax.parses import ParseCache
from jobsift.training.syntax.train import train_syntax

pytestmark = pytest.mark.usefixtures("real_parsers")

FIELDS = ("molecular", "chemical", "marine", "cellular", "structural", "synthetic", "medical", "environmental")
DEGREES = ("strong", "real", "deep", "genuine", "active", "broad", "lively", "serious")
TOOLS = ("Python", "Oracle", "Linux", "Docker", "Excel", "Scala", "Perl", "Matlab")
TOWNS = ("Graz", "Linz", "Bonn", "Ulm", "Bern", "Kiel", "Basel", "Mainz")


def english(field, degree):
    return (
        f"Requirements\nA good knowledge of {field} biology is essential.\n"
        f"A {degree} interest in workplace management is essential."
    )


def german(tool, town):
    return f"Ihr Profil\nSie haben Erfahrung mit Java und {tool}.\nSie wohnen in Wien oder {town}."


def record(language, text, *skills):
    spans = [{"start": text.index(skill), "end": text.index(skill) + len(skill), "kind": "hard"} for skill in skills]
    sections = [{"label": "requirements", "start": 0, "end": len(text)}]
    return {"language": language, "text": text, "sections": sections, "skills": spans}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return str(path)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def trained(tmp_path_factory, real_parsers):
    folder = tmp_path_factory.mktemp("syntax")
    labelled = [
        record("en", english(field, degree), f"{field} biology", "workplace management")
        for field, degree in zip(FIELDS, DEGREES, strict=True)
    ]
    labelled += [record("de", german(tool, town), "Java", tool) for tool, town in zip(TOOLS, TOWNS, strict=True)]
    texts = [german("Kotlin", "Salzburg"), english("genetic", "keen"), labelled[0]["text"], ""]
    output = run(
        "train-syntax", write(folder / "labelled.jsonl", labelled), "-o", folder / "model",
        "-u", write(folder / "ads.jsonl", [{"text": text} for text in texts]), "--export", folder / "machine.jsonl",
    )  # fmt: skip
    assert "left out 1 unusable ads" in output
    return folder


def test_the_trained_vocabulary_has_the_new_terms(trained):
    ads = Analyzer(skills=trained / "model").pipe([english("genetic", "keen"), german("Kotlin", "Salzburg")])
    assert [[skill.text for skill in ad.skills] for ad in ads] == [
        ["genetic biology", "workplace management"],
        ["Java", "Kotlin"],
    ]
    table = (trained / "model" / "en.csv").read_text(encoding="utf-8-sig").splitlines()
    assert {"genetic,1,hard,1,expanded,biology -amod->", "keen,0,,1,expanded,"} <= set(table)


def test_the_export_is_valid_records_and_keeps_given_labels(trained):
    records = list(read_records(trained / "machine.jsonl"))
    assert [[(skill.text, skill.confidence) for skill in ad.skills] for ad in records] == [
        [("Java", 1), ("Kotlin", 1)],
        [("genetic biology", 1), ("workplace management", 1)],
        [("molecular biology", None), ("workplace management", None)],
    ]
    assert all(ad.sections is None and ad.facts is None for ad in records)


def test_explain_shows_the_chains(trained):
    (trained / "ad.txt").write_text(english("computational", "sincere"), encoding="utf-8")
    output = run("analyze", trained / "ad.txt", "--skills", trained / "model", "--explain")
    skills, rest = output.split("New skill terms")
    gained, rejected = rest.split("New non-skill terms")
    assert "computational biology (hard, 1.00)" in skills
    assert "biology -amod-> computational" in gained
    assert "interest -amod-> sincere" in rejected


def test_explain_works_with_the_bundled_rules(tmp_path):
    (tmp_path / "ad.txt").write_text("Your profile\n- Experience with Python, Java or Quuxlang", encoding="utf-8")
    assert "java -conj-> quuxlang" in run("analyze", tmp_path / "ad.txt", "--skills", "syntax", "--explain")


def test_training_replaces_neither_a_model_nor_an_input(trained):
    with pytest.raises(InputError, match="holds a model"):
        run("train-syntax", trained / "labelled.jsonl", "-o", trained / "model")
    ads = trained / "ads.jsonl"
    with pytest.raises(InputError, match=r"ads\.jsonl"):
        run("train-syntax", trained / "labelled.jsonl", "-o", trained / "new", "-u", ads, "--export", ads)


def test_training_needs_labelled_skills(tmp_path):
    with pytest.raises(InputError, match="no labelled ad has a skill"):
        train_syntax([Ad(text="We are hiring", skills=[]), Ad(text="We are too")], [], tmp_path)


def test_a_stopped_run_resumes_and_no_line_is_parsed_twice(tmp_path, monkeypatch):
    lines = [f"Experience in {field} biology\ud800" for field in FIELDS]
    parse, parsed = parses._parse_chunk, []

    def stop_once(pipeline, chunk):
        parsed.append(chunk)
        if len(parsed) == 2:
            raise KeyboardInterrupt
        return parse(pipeline, chunk)

    monkeypatch.setattr(parses, "CHUNK_LINES", 4)
    monkeypatch.setattr(parses, "_parse_chunk", stop_once)
    with pytest.raises(KeyboardInterrupt):
        ParseCache(load_parser("en"), tmp_path).graph(lines * 2)
    graph = ParseCache(load_parser("en"), tmp_path).graph(lines * 2)
    assert parsed == [lines[:4], lines[4:], lines[4:]]
    assert graph.lines.max() == 15


def test_several_processes_give_the_same_parses(tmp_path, monkeypatch):
    monkeypatch.setattr(parses, "CHUNK_LINES", 2)
    monkeypatch.setattr(parses, "_LINES_PER_WORKER", 2)
    lines = [f"A good knowledge of {field} biology" for field in FIELDS]
    one, two = (ParseCache(load_parser("en"), tmp_path / str(jobs), jobs).graph(lines) for jobs in (1, 2))
    assert np.array_equal(one.heads, two.heads)
    assert [two.labels[code] for code in two.dependencies[:6]] == ["det", "amod", "ROOT", "prep", "amod", "pobj"]
    with closing(sqlite3.connect(next((tmp_path / "2").iterdir()))) as database:
        assert "biology" not in "".join(database.iterdump())


def test_a_damaged_cache_is_named(tmp_path):
    cache = ParseCache(load_parser("en"), tmp_path)
    (tmp_path / f"{cache.parser.name}.sqlite").write_bytes(b"not a database" * 20)
    with pytest.raises(InputError, match="delete it"):
        cache.graph(["Java"])


def test_a_missing_or_unfit_parser_gives_advice(tmp_path):
    import spacy

    with pytest.raises(ModelError, match="python -m spacy download en_core_web_none"):
        load_parser("en", ["en_core_web_none"])
    with pytest.raises(InputError, match="--parser sv=PIPELINE"):
        load_parser("sv")
    with pytest.raises(InputError, match="--parser de=PIPELINE"):
        load_parser("de", ["en_core_web_sm"])
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ModelError, match="no dependency parser"):
        load_parser("en", [f"en={tmp_path}"])
