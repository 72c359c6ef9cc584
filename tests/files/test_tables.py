import csv
import datetime
import io
from decimal import Decimal

import openpyxl
import polars as pl
import pytest

from jobsift.errors import InputError


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return workbook


def saved(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


@pytest.fixture
def rows(records):
    return [list(records[0]), *(list(record.values()) for record in records)]


SAVED_AS = {
    "plain": as_csv,
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs in UTF-16": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "pipes": lambda rows: as_csv(rows, delimiter="|"),
    "byte-order mark": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "separator line": lambda rows: "sep=;\r\n" + as_csv(rows, delimiter=";"),
    "title": lambda rows: as_csv([["Job ads, March"], ["Source:", "our board"], [], *rows], delimiter=";"),
    "padded title": lambda rows: as_csv([["Stellenanzeigen", "", ""], ["", "", ""], *rows]),
    "long note": lambda rows: as_csv([["Note:", "These are all the ads that we found in March"], *rows]),
    "empty rows": lambda rows: as_csv([rows[0], [], rows[1], ["", " ", ""], *rows[2:], []]),
    "letter case": lambda rows: as_csv([["ID", " DESCRIPTION ", "city"], *rows[1:]]),
    "trailing separator": lambda rows: as_csv([[*row, ""] for row in rows]),
    "backslashes": lambda rows: as_csv(rows, escapechar="\\", doublequote=False, quoting=csv.QUOTE_ALL),
    "joined files": lambda rows: as_csv(rows[:2]) + "\ufeff" + as_csv([rows[0], *rows[2:]]),
    "spaces": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).replace('","', '", "'),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_csv_as_people_save_it(read, rows, records, as_records, way):
    assert as_records(read("ads.csv", SAVED_AS[way](rows))) == records


@pytest.mark.parametrize(("name", "way"), [("stdin", "plain"), ("ads.txt", "tabs in UTF-16")])
def test_a_table_is_known_without_its_suffix(read, rows, records, as_records, name, way):
    assert as_records(read(name, SAVED_AS[way](rows))) == records


def test_windows_1252_is_named_and_never_garbled(read, rows, records, as_records):
    data = as_csv(rows).encode("cp1252")
    [refused] = read("ads.csv", data)
    assert "--encoding cp1252" in refused.error
    assert as_records(read("ads.csv", data, encoding="cp1252")) == records


def test_a_bad_byte_spoils_only_its_row(read, rows, texts):
    ads = read("ads.csv", as_csv(rows).encode().replace(b"Leeds", b"L\xe9eds"))
    assert [ad.text for ad in ads] == [texts[0], None, texts[2]]
    assert ads[1].error.startswith("ads.csv, line 4: the text's encoding")


def test_an_unclosed_quote_loses_no_other_row(read, rows, texts):
    ads = read("ads.csv", as_csv(rows[:2]) + '009,"never closed,Bonn\nmore of it\n' + as_csv(rows[2:]))
    assert [ad.text for ad in ads] == [texts[0], None, *texts[1:]]
    assert ads[1].error.startswith("ads.csv, line 4: a quote is not closed")


def test_a_row_with_too_many_cells_is_an_error(read, rows):
    ads = read("ads.csv", as_csv(rows) + "004,Java, SQL,Bonn\n")
    assert ads[-1].error.startswith("ads.csv, line 6: the row has 4 cells")


def test_tsv_may_have_bare_quotes(read):
    assert [ad.text for ad in read("a.tsv", 'id\ttext\n1\tCook\n2\t"Best" employer\n')] == ["Cook", '"Best" employer']


def test_a_table_without_a_header_keeps_its_first_row(read, rows, texts):
    assert [ad.text for ad in read("ads.csv", as_csv(rows[1:]))] == texts


def test_a_value_that_looks_like_a_title_is_not_the_header(read, texts):
    ads = read("ads.csv", as_csv([["Nr", "Staat", "Details"], [1, "ID", texts[0]], [2, "ID", ""], [3, "NY", texts[1]]]))
    assert [ad.text for ad in ads] == [texts[0], None, texts[1]]


def test_one_column(read, texts):
    assert [ad.text for ad in read("ads.csv", "text\nJava, SQL, Git\nC, R, Go\n")] == ["Java, SQL, Git", "C, R, Go"]
    assert [ad.text for ad in read("ads.csv", as_csv([[text] for text in texts]))] == texts
    assert [ad.text for ad in read("ads.csv", as_csv([[text] for text in ["whatever", *texts]]))] == texts


def test_text_that_looks_like_a_table_does_not_confuse_the_split(read):
    text = "Benefits:\nTasks\ntext\n" + "Java, SQL, Git, and much more\n" * 300
    assert [ad.text for ad in read("a.csv", as_csv([["", "Job Description"], *[[n, text] for n in range(9)]]))] == [
        text
    ] * 9


def test_equal_and_missing_titles_hide_no_value(read, texts):
    [ad] = read("ads.csv", as_csv([["", "ref", "ref", "text"], ["0", "a", "b", texts[0] + "\0"]]))
    assert (ad.text, ad.meta) == (texts[0] + "\0", {"column_1": "0", "ref": "a", "ref_3": "b"})


def test_workbook_with_a_title_notes_and_two_sheets(read, rows, records, as_records):
    notes = [["Notes"], ["These ads were collected in March, and each row is one of them, as far as we can tell."]]
    offset = [[None, *row] for row in rows[:3]]
    workbook = as_workbook(Notes=notes, March=[["Our ads"], [], *offset], Empty=[], April=[rows[0], rows[3]])
    assert as_records(read("ads.xlsx", saved(workbook))) == records
    assert any("skipped sheet Notes" in note for note in read.notes)


def test_workbook_values_are_as_the_sheet_shows_them(read):
    workbook = as_workbook(Ads=[["id", "text", "zip"], [17, "Cook_x000D_\nwanted", 1067]])
    workbook["Ads"]["C2"].number_format = "00000"
    [ad] = read("ads.xlsx", saved(workbook))
    assert (ad.id, ad.text, ad.meta) == ("17", "Cook\r\nwanted", {"zip": "01067"})


@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_parquet_keeps_its_types(read, texts, monkeypatch, has_pyarrow):
    monkeypatch.setattr("jobsift.files.tables.find_spec", lambda _: has_pyarrow)
    monkeypatch.setattr("jobsift.files.tables._SLICE", 250)
    meta = {"day": datetime.date(2024, 3, 1), "pay": Decimal("12.50"), "place": {"zip": "01067"}, "tags": ["a"]}
    file = io.BytesIO()
    pl.DataFrame([{"job_id": 2**62 + 1, "body": texts[0], **meta}] * 600).write_parquet(file)
    *others, ad = read("ads.parquet", file.getvalue(), id="job_id")
    assert len(others) == 599
    assert (ad.id, ad.text, ad.meta) == (str(2**62 + 1), texts[0], {"job_id": 2**62 + 1, **meta})


@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_a_parquet_bomb_is_refused(read, monkeypatch, has_pyarrow):
    monkeypatch.setattr("jobsift.files.tables.find_spec", lambda _: has_pyarrow)
    file = io.BytesIO()
    pl.DataFrame({"text": ["a" * 40_000_000]}).write_parquet(file, statistics=False)
    assert "compression bombs" in read("ads.parquet", file.getvalue())[0].error


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(InputError, match="--encoding must be"):
        read("ads.csv", "text\na", encoding="klingon")
