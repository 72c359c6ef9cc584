import csv
import json
import os
import threading
from types import SimpleNamespace

import polars as pl
import pytest

from jobsift import Analyzer
from jobsift.corpus import analyze_files, iter_results
from jobsift.errors import InputError, ModelError
from jobsift.files import read_records


def test_workers_give_the_records_of_the_analyzer_itself(analyzer, make_ads, make_texts, tmp_path, small_chunks):
    source = make_ads(60)
    summary = analyze_files(source, tmp_path / "two.jsonl", analyzer=analyzer, jobs=2)
    analyze_files(source, tmp_path / "one.jsonl", analyzer=analyzer, jobs=1)
    assert (tmp_path / "two.jsonl").read_bytes() == (tmp_path / "one.jsonl").read_bytes()
    expected = [analyzer(text).to_dict() | {"id": str(number)} for number, text in enumerate(make_texts(60))]
    assert [ad.to_dict() for ad in read_records(tmp_path / "two.jsonl")] == expected
    assert str(summary) == "60 ads: 60 analysed (30 de, 30 en), 0 errors"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ads.jsonl", "one.jsonl", "two.jsonl"]


def test_results_from_workers_are_whole_ads_with_the_analyzers_options(make_ads, make_texts, small_chunks):
    english = Analyzer(language="en")
    ads = list(iter_results(make_ads(40), analyzer=english, jobs=2))
    assert {ad.language for ad in ads} == {"en"}
    texts = [section.text for section in english(make_texts(40)[-1]).sections]
    assert texts
    assert [section.text for section in ads[-1].sections] == texts


def test_workers_refuse_a_model_that_has_changed_on_disk(analyzer, make_ads, small_chunks, monkeypatch):
    monkeypatch.setattr(analyzer, "name", "earlier")
    with pytest.raises(ModelError, match="has changed from earlier"):
        list(iter_results(make_ads(40), analyzer=analyzer, jobs=2))


def test_a_bad_row_gets_its_record_and_is_counted(analyzer, make_ads, tmp_path):
    source = make_ads(3)
    lines = source.read_bytes().splitlines(keepends=True)
    source.write_bytes(b"".join([lines[0], b'{"id": "x", "text": "cut\n', *lines[1:]]))
    summary = analyze_files(source, tmp_path / "out.jsonl", analyzer=analyzer)
    errors = [ad.error for ad in read_records(tmp_path / "out.jsonl")]
    assert [bool(error) for error in errors] == [False, True, False, False]
    assert "ads.jsonl, line 2" in errors[1]
    assert (summary.ads, summary.analysed, summary.errors, summary.first_errors[0][1]) == (4, 3, 1, errors[1])


def test_a_fault_on_one_ad_does_not_end_the_run(analyzer, make_ads, monkeypatch):
    label = analyzer._label
    monkeypatch.setattr(analyzer, "_label", lambda batch: 1 / 0 if "1" in [ad.id for ad in batch.ads] else label(batch))
    ads = list(iter_results(make_ads(3), analyzer=analyzer))
    assert [ad.skills is None for ad in ads] == [False, True, False]
    assert "ZeroDivisionError" in ads[1].error


def test_parquet_and_csv_hold_every_chunk_in_order(analyzer, make_ads, tmp_path, small_chunks):
    source = make_ads(20)
    ids = [str(number) for number in range(20)]
    analyze_files(source, tmp_path / "new" / "out.parquet", analyzer=analyzer, jobs=1, no_text=True)
    table = pl.read_parquet(tmp_path / "new" / "out.parquet")
    assert (table["id"].to_list(), table["text"].null_count()) == (ids, 20)
    analyze_files(source, tmp_path / "new" / "out.csv", analyzer=analyzer, jobs=1)
    with (tmp_path / "new" / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == ids
    assert {"salary_min", "min_years", "education"} <= set(rows[0])
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["out.csv", "out.parquet"]


def test_an_input_is_never_the_output(analyzer, make_ads, tmp_path):
    source = make_ads(2)
    before = source.read_bytes()
    os.link(source, tmp_path / ".same.jsonl")
    for inputs, output in [(source, source), (tmp_path, source), (source, tmp_path / ".same.jsonl")]:
        with pytest.raises(InputError, match="input"):
            analyze_files(inputs, output, analyzer=analyzer)
    assert source.read_bytes() == before


@pytest.mark.parametrize("given", ["skills.csv", "."])
def test_the_taxonomy_is_an_input_too(analyzer, make_ads, tmp_path, monkeypatch, given):
    taxonomy = tmp_path / "skills.csv"
    taxonomy.write_text("name\nPython\n", encoding="utf-8")
    monkeypatch.setitem(analyzer.options, "taxonomy", tmp_path / given)
    with pytest.raises(InputError, match="would overwrite the taxonomy"):
        analyze_files(make_ads(1), taxonomy, analyzer=analyzer)


@pytest.mark.parametrize(("stream", "mode"), [("stdin", "r"), ("stdout", "a")])
def test_a_redirected_input_is_never_the_output(analyzer, make_ads, monkeypatch, stream, mode):
    source = make_ads(2)
    with source.open(mode, encoding="utf-8") as file:
        monkeypatch.setattr(f"sys.{stream}", file)
        with pytest.raises(InputError, match="an input"):
            analyze_files(*(("-", source) if stream == "stdin" else (source, None)), analyzer=analyzer)


def test_a_run_that_cannot_start_leaves_nothing_and_keeps_the_old_output(analyzer, make_ads, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier", encoding="utf-8")
    with pytest.raises(InputError, match="must name a column"):
        analyze_files(make_ads(2), output, analyzer=analyzer, text="missing")
    assert output.read_text(encoding="utf-8") == "earlier"
    assert not (tmp_path / "out.jsonl.partial").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes and links")
def test_a_pipe_or_a_link_is_written_through_and_not_replaced(analyzer, make_ads, tmp_path):
    source, pipe, link = make_ads(2), tmp_path / "pipe", tmp_path / "link.jsonl"
    os.mkfifo(pipe)
    received = []
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    analyze_files(source, pipe, analyzer=analyzer)
    reader.join()
    assert [json.loads(line)["id"] for line in received[0].splitlines()] == ["0", "1"]
    link.symlink_to(tmp_path / "real.jsonl")
    analyze_files(source, link, analyzer=analyzer)
    assert (pipe.is_fifo(), link.is_symlink(), (tmp_path / "real.jsonl").read_bytes()) == (True, True, received[0])


def test_an_observer_hears_of_the_columns_and_the_progress(analyzer, make_ads, tmp_path, small_chunks):
    heard = []
    observer = SimpleNamespace(note=heard.append, update=lambda *step: heard.append(step))
    analyze_files(make_ads(20), tmp_path / "out.jsonl", analyzer=analyzer, jobs=1, observer=observer)
    note, *steps = heard
    assert "text from text" in note
    assert len(steps) > 3
    assert steps == sorted(steps)
    assert steps[-1] == (20, 1)
