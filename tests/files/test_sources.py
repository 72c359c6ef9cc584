import bz2
import gzip
import io
import json
import lzma
import pickle
import sys
import time
import zipfile
from pathlib import Path

import pytest

from jobsift import files
from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.files.limits import MAX_DOCUMENT, MAX_ROW, MB
from jobsift.files.streams import zstd

PACKERS = {"gz": gzip.compress, "xz": lambda data: lzma.compress(data, preset=0), "zst": zstd().compress}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.txt", "a[1].txt", "sub/c.md", ".git/d.txt", "logo.png", "~$e.docx", "p.html", "p_files/f.html"):
        Path("ads", name).parent.mkdir(parents=True, exist_ok=True)
        Path("ads", name).write_text("Cook", encoding="utf-8")


def found(*inputs, **options):
    return [source.name for source in files.find_sources(inputs, **options)]


@pytest.mark.usefixtures("folder")
def test_folders_and_globs():
    notes = []
    assert found("ads", notify=notes.append) == ["ads/a[1].txt", "ads/b.txt", "ads/p.html", "ads/sub/c.md"]
    assert "(.png)" in notes[0]
    assert found("ads/**/*.md", "ads/a[1].txt", "ads/*.txt") == ["ads/sub/c.md", "ads/a[1].txt", "ads/b.txt"]
    assert found("ads/**") == found("ads")
    with pytest.raises(InputError, match="no such file"):
        found("ads/*.csv")


@pytest.mark.usefixtures("folder")
def test_an_input_is_never_the_output(monkeypatch):
    with Path("ads/b.txt").open(encoding="utf-8") as redirected, pytest.raises(InputError, match="also an input"):
        monkeypatch.setattr(sys, "stdin", redirected)
        found("-", output=Path("ads/b.txt"))
    for given in ("ads", "ads/b.txt", "ads/*.txt"):
        with pytest.raises(InputError, match="also an input"):
            found(given, output=Path("ads/sub/../b.txt"))


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.parquet"])
def test_earlier_results_in_an_input_folder_are_skipped(name):
    before, output = found("ads"), Path("ads", name)
    files.Writer(output).write([Ad(text="Cook", model="tagger-1", sections=[])])
    assert found("ads", output=output) == before
    with pytest.raises(InputError, match="also an input"):
        found(output, output=output)


@pytest.mark.usefixtures("folder")
def test_among_several_files_one_without_text_does_not_stop_the_run():
    Path("list.csv").write_text("id,city\n1,Ulm\n", encoding="utf-8")
    first, second = files.read_ads(["list.csv", "ads/b.txt"])
    assert ("no ad text" in first.error, second.text) == (True, "Cook")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress("Köchin\r\n".encode()))))
    assert [(ad.id, ad.text) for ad in files.read_ads(["-"])] == [("stdin", "Köchin\r\n")]


def test_rows_travel_to_other_processes(records, as_records):
    source = files.Source("ads.json", data=json.dumps(records).encode())
    rows = pickle.loads(pickle.dumps(list(files.read_rows([source]))))
    assert as_records(row.to_ad() for row in rows) == records
    assert len({row.checksum() for row in rows}) == 3
    assert rows[1].failed("crashed").error == "ads.json, record 2: crashed"


@pytest.mark.parametrize(("suffix", "pack"), [*PACKERS.items(), ("bz2", bz2.compress)])
def test_compressed(read, records, as_records, suffix, pack):
    data = b"".join(pack(json.dumps(record).encode() + b"\n") for record in records)
    assert as_records(read(f"ads.jsonl.{suffix}", data)) == records


@pytest.mark.parametrize("name", ["ads.jsonl.gz", "ads.csv.gz"])
@pytest.mark.parametrize("count", [20, 9000])
def test_a_cut_off_archive_keeps_the_ads_before_the_cut(read, name, count):
    lines = [f'{{"text": "Ad {n}"}}\n' if "json" in name else f"{n},Ad {n}\n" for n in range(count)]
    *ads, last = read(name, gzip.compress("".join(lines if "json" in name else ["id,text\n", *lines]).encode())[:-20])
    assert [ad.text for ad in ads] == [f"Ad {n}" for n in range(len(ads))]
    assert len(ads) > count / 3
    assert "line" in last.error
    assert "cut off" in last.error


def refusal(read, name, content):
    began = time.process_time()
    [ad] = read(name, content)
    assert time.process_time() - began < 2
    return ad.error


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_bomb_is_refused_before_its_first_row(read, suffix):
    bomb = PACKERS[suffix](b'{"text":"a"}\n' * MB) * 100
    assert "compression bombs" in refusal(read, f"ads.jsonl.{suffix}", bomb)


def test_a_bomb_behind_real_rows_is_refused(read, texts):
    start = "".join(json.dumps({"text": f"{hash(str(n))}"}) + "\n" for n in range(9000)).encode()
    ads = read("ads.jsonl.gz", gzip.compress(start) + gzip.compress(b"a" * 8 * MB) * 1000)
    assert len(ads) == 9001
    assert "compression bombs" in ads[-1].error


@pytest.mark.parametrize("name", ["ad.docx", "ads.xlsx"])
def test_an_office_bomb_is_refused(read, name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(40 * MB))
    assert "compression bombs" in refusal(read, name, file.getvalue())


@pytest.mark.parametrize("entity", ['"aaaa"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_refused(read, entity):
    feed = f"<!DOCTYPE jobs [<!ENTITY a {entity}>]><jobs><job><text>&a;</text></job></jobs>"
    assert "declares entities" in refusal(read, "feed.xml", feed)


@pytest.mark.parametrize("depth", [70, 100_000])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.xml"])
def test_deep_nesting_is_refused(read, name, depth):
    content = "<a>" * depth + "</a>" * depth if name == "a.xml" else '{"a":' * depth + "1" + "}" * depth
    assert "more than 64 levels" in refusal(read, name, content)


@pytest.mark.parametrize(
    ("name", "head", "row"), [("a.jsonl", "", '{"text": "%s"}\n'), ("a.csv", "id,text\n", "1,%s\n")]
)
def test_an_overlong_row_is_skipped(read, name, head, row):
    ads = read(name, head + row % "Cook" + row % ("a" * (MAX_ROW + 5)) + row % "Nurse")
    assert [ad.text for ad in ads] == ["Cook", None, "Nurse"]
    assert "10,000,000 characters" in ads[1].error


def test_an_oversized_document_is_refused(read):
    assert "larger than 50 MB" in refusal(read, "ad.txt", b"a" * (MAX_DOCUMENT + 1))
