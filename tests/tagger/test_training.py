import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from jobsift import Ad, Analyzer, JobsiftError, Section, Skill
from jobsift.cli import app
from jobsift.labeller import Batch
from jobsift.metrics import score
from jobsift.tagger import load_tagger
from jobsift.tagger.card import BUNDLED, Card
from jobsift.text.tokens import tokenize
from jobsift.training.tagger.augment import excerpt, recased, varied
from jobsift.training.tagger.corpus import Corpus
from jobsift.training.tagger.labels import describe, read_training_ads
from jobsift.training.tagger.targets import SURE, UNKNOWN, from_labels
from jobsift.training.tagger.train import train_tagger

TOOLS = ["Python", "Excel", "Maßband", "Power BI", "Docker", "Salesforce"]
SHIFTS = ["night shifts", "early shifts", "weekend shifts"]
FORMAT_1 = Path(__file__).with_name("format1")  # by jobsift 0.1.0, with small tables, from invented(60)


def invented(count, seed=0, shifts=False):
    """Small labelled ads; with `shifts`, they also have a kind that the bundled model lacks."""
    chance, ads = random.Random(seed), []
    for number in range(count):
        tool, shift = chance.choice(TOOLS), chance.choice(SHIFTS)
        first = f"About us\nWe have baked bread since {1900 + number}."
        text = f"{first}\n\nRequirements\n- Experience with {tool}\n- Available for {shift}"
        spans = [(tool, "tool"), *[(shift, "shift")] * shifts]
        skills = [Skill(start=(at := text.index(phrase)), end=at + len(phrase), kind=kind) for phrase, kind in spans]
        sections = [Section("company", 0, len(first)), Section("requirements", len(first) + 2, len(text))]
        ads.append(Ad(id=str(number), language="en", text=text, sections=sections, skills=skills))
    return ads


def write(path, ads):
    path.write_text("".join(json.dumps(ad.to_dict()) + "\n" for ad in ads), encoding="utf-8")
    return path


def figures(model, gold):
    return score(gold, list(Analyzer(model).pipe(gold)))


def test_training_from_nothing_learns_the_labelled_parts_and_no_others(tmp_path):
    train_tagger(invented(60), tmp_path / "model", passes=40, width=16)
    result = figures(tmp_path / "model", invented(10, seed=1))
    assert min(result["skills_strict"], result["sections_f"]) > 90
    analyzer = Analyzer(tmp_path / "model")
    assert analyzer.languages == {"en"}
    assert analyzer(invented(1)[0].text).facts is None


def test_the_seed_decides_the_model(tmp_path):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        train_tagger(invented(6), tmp_path / name, passes=2, width=8, seed=seed)
    a, b, c = (Analyzer(tmp_path / name).name for name in "abc")
    assert a == b != c


def test_going_on_from_the_bundled_model_adds_a_kind_and_keeps_the_rest(tmp_path):
    ads = invented(40, shifts=True)
    for ad in ads:
        ad.sections = None
    arguments = ["train", str(write(tmp_path / "ads.jsonl", ads)), "--from", "bundled", "-o", str(tmp_path / "model")]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert "before" in result.output and "after" in result.output
    tuned = Analyzer(tmp_path / "model")
    assert ("shift", "night shifts") in {
        (s.kind, s.text) for s in tuned("Requirements\n- Available for night shifts").skills
    }
    german = tuned("Ihr Profil\n- Gute Englischkenntnisse\n\nWir bieten\n- 30 Tage Urlaub")
    assert [section.label for section in german.sections] == ["requirements", "offer"]
    assert [span.kind for span in german.spans] == ["language", "benefit"]


def test_a_model_of_format_1_runs_and_can_be_trained_on(tmp_path):
    said = []
    assert Card.load(FORMAT_1).format == 1
    gold = invented(10, seed=1)
    assert figures(FORMAT_1, gold)["skills_strict"] == figures(FORMAT_1, gold)["sections_f"] == 100
    train_tagger(invented(2, seed=2), tmp_path / "same", base=FORMAT_1, report=said.append)
    assert said[0].startswith("pass 1 of 12")  # the small steps for a task that stays the same
    assert figures(tmp_path / "same", gold)["skills_strict"] == 100
    train_tagger(invented(40, shifts=True), tmp_path / "more", base=tmp_path / "same", passes=80)
    assert [skill.kind for skill in Analyzer(tmp_path / "more")(gold[0].text).skills] == ["tool", "shift"]


def test_a_newer_format_is_refused(tmp_path):
    card = Card.load(BUNDLED)
    card.format = 99
    card.save(tmp_path)
    with pytest.raises(JobsiftError, match="has model format 99"):
        Analyzer(tmp_path)


def test_training_and_analysis_show_the_network_the_same_ad(tmp_path):
    ads = invented(3)
    ads[1].text += "\n- Calm. Kind. Quick." * 3
    train_tagger(ads, tmp_path, passes=1, width=8)
    corpus = Corpus(Card.load(tmp_path).heads, np.random.default_rng(0))
    for ad in ads:
        corpus.add(ad)
    batch = corpus.batch(corpus.checked)
    for row, inputs in enumerate(load_tagger(tmp_path).encoder.inputs(Batch(ads))):
        tokens, pieces = inputs["owners"].size, inputs["members"].shape[1]
        members, weights, owners = (part[row] - part[row].flat[0] * (part.dtype == int) for part in batch.pieces)
        assert (batch.pairs[row, :tokens] == inputs["pairs"]).all()
        assert (batch.layout[row, :tokens] == inputs["layout"]).all()
        assert (members[:pieces] == inputs["members"]).all()
        assert (weights[:pieces] == inputs["weights"]).all() and not weights[pieces:].any()
        assert (owners[:tokens] == inputs["owners"]).all()


def test_a_student_learns_unlabelled_ads_from_a_teacher(tmp_path):
    train_tagger([Ad(text=ad.text) for ad in invented(60)], tmp_path / "student", teacher=BUNDLED, passes=40, width=16)
    taught = list(Analyzer().pipe(invented(10, seed=1)))
    assert figures(tmp_path / "student", taught)["skills_strict"] > 80


def test_a_folder_with_other_files_is_never_written_to(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(JobsiftError, match="new folder"):
        train_tagger(invented(2), tmp_path, passes=1, width=8)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_records_that_cannot_teach_are_refused(tmp_path):
    with pytest.raises(JobsiftError, match="nothing to learn"):
        train_tagger([Ad(text="no labels")], tmp_path / "model")
    nested = Ad(id="9", text="use Python", skills=[Skill(start=0, end=10, kind="a"), Skill(start=4, end=10, kind="b")])
    with pytest.raises(JobsiftError, match=r"ad 9: .* one model for each layer"):
        read_training_ads([write(tmp_path / "nested.jsonl", [nested])])


def test_a_part_that_was_not_labelled_has_no_targets():
    ad = invented(1)[0]
    heads = describe([ad], "test", "hashed").heads
    ad.skills = None
    shares = from_labels(ad, tokenize([ad.text]), heads).shares
    assert (shares[:, heads.first.start] == UNKNOWN).all()
    assert (shares[:, heads.sections].sum(axis=1) == SURE).all()


def test_capitals_move_the_offsets():
    ad = Ad(text="Größe: Maßband", skills=[Skill(start=7, end=14, kind="tool")])
    loud = recased(ad, upper=True)
    assert loud.text[loud.skills[0].start : loud.skills[0].end] == "MASSBAND"


@pytest.mark.parametrize("augment", [varied, excerpt])
def test_augmentation_keeps_spans_whole_and_the_original_as_it_was(augment):
    ads = invented(8, shifts=True)
    corpus = Corpus(heads := describe(ads, "test", "hashed").heads, np.random.default_rng(0))
    for ad in ads:
        corpus.add(ad)
    for original in corpus.checked:
        before = [column.copy() for column in original]
        for _ in range(30):
            example = augment(original, heads, corpus.random)
            first = np.flatnonzero(example.lengths)
            last = np.flatnonzero(example.shares[:, heads.last.start] == SURE)
            assert (first + example.lengths[first] - 1).tolist() == last.tolist()
        assert all(map(np.array_equal, original, before))


def test_a_model_for_sections_alone_finds_no_spans(tmp_path):
    train_tagger([Ad(text=ad.text, sections=ad.sections) for ad in invented(6)], tmp_path, passes=1, width=8)
    ad = Analyzer(tmp_path)(invented(1)[0].text)
    assert ad.sections and ad.skills is ad.facts is None


@pytest.mark.parametrize(("replace_kinds", "kinds"), [(False, {"tool", "shift"}), (True, {"shift"})])
def test_records_with_only_a_kind_of_their_own(tmp_path, replace_kinds, kinds):
    ads = invented(20, shifts=True)
    for ad in ads:
        ad.skills = ad.skills[1:]
    train_tagger(ads, tmp_path, base=BUNDLED, replace_kinds=replace_kinds)
    assert {skill.kind for skill in Analyzer(tmp_path)(ads[0].text).skills} == kinds


def test_camel_case_of_an_own_kind_is_learned():
    ad = Ad(text="You know JavaScript well", skills=[Skill(start=9, end=19, kind="knowledge")])
    assert from_labels(ad, tokenize([ad.text]), describe([ad], "test", "hashed").heads).lengths.tolist() == [
        0,
        0,
        2,
        0,
        0,
    ]


def test_language_tags_become_codes(tmp_path):
    assert read_training_ads([write(tmp_path / "a.jsonl", [Ad(text="x", language="de-AT")])])[0].language == "de"
    with pytest.raises(JobsiftError, match="got 'German'"):
        read_training_ads([write(tmp_path / "b.jsonl", [Ad(text="x", language="German")])])


def test_a_damaged_folder_is_named(tmp_path):
    shutil.copytree(BUNDLED, folder := tmp_path / "model")
    (folder / "layers.npz").write_bytes(b"PK")
    with pytest.raises(JobsiftError, match="missing or damaged"):
        train_tagger(invented(2), tmp_path / "out", base=folder)
    shutil.copy(FORMAT_1 / "layers.npz", folder)
    with pytest.raises(JobsiftError, match="missing or damaged"):
        train_tagger(invented(2), tmp_path / "out", base=folder)
    card = Card.load(folder)
    card.sections.pop()
    card.save(folder)
    with pytest.raises(JobsiftError, match="is damaged"):
        Analyzer(folder)("Python")
    shutil.copy(FORMAT_1 / "words.onnx", folder)
    with pytest.raises(JobsiftError, match="not of one model"):
        Analyzer(folder)
