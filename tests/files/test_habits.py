"""What scrapers, R, Pandas and Excel do to a file, and what must come of it."""

import csv
import io
import json

import polars as pl
import pytest

from jobsift import files


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def lines(*values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


def results(ads):
    return [ad.error or ad.text for ad in ads]


@pytest.mark.parametrize(
    "layout",
    [
        lambda texts: {f"j{n}": text for n, text in enumerate(texts)},
        lambda texts: {f"https://example.org/{name}": text for name, text in zip("abc", texts, strict=True)},
        lambda texts: [[n, "Cook", text] for n, text in enumerate(texts)],
        lambda texts: {"Name": dict(enumerate("abc")), "roh": dict(enumerate(texts))},
        lambda texts: [json.dumps({"description": text}) for text in texts],
        lambda texts: [[{"description": text}] for text in texts],
    ],
)
def test_ads_in_json_are_neither_joined_nor_divided(read, texts, layout):
    texts = [f"{text} {text}" for text in texts]
    assert results(read("ads.json", json.dumps(layout(texts)))) == texts


def test_numbered_parts_are_one_ad(read, texts):
    assert results(read("ad.json", json.dumps({"text1": texts[1], "text2": texts[2]}))) == ["\n\n".join(texts[1:])]


def test_pages_of_an_api_may_begin_with_a_failed_one(read, records, texts):
    failed, *ads = read("ads.jsonl", lines({"error": "too many requests"}, {"jobs": records}))
    assert failed.error
    assert results(ads) == texts


def test_ads_keep_the_employer_under_which_they_are_listed(read, records, texts):
    ads = read("ads.json", json.dumps([{"company": "Acme", "about": texts[1], "openings": records}]))
    assert [(ad.text, ad.meta["parent"]) for ad in ads] == [(text, {"company": "Acme"}) for text in texts]


def test_a_nested_part_that_appears_late_is_taken(read, texts):
    late = {"description": texts[1], "details": {"requirements": texts[2]}}
    assert read("ads.jsonl", lines(*[{"description": texts[1]}] * 250, late))[-1].text == "\n\n".join(texts[1:])


@pytest.mark.parametrize("missing", ["NA", "nan", "NULL", "None", "\\N", "#N/A"])
def test_a_word_for_a_missing_value_is_no_text(read, texts, missing):
    ads = read("ads.csv", table(["description", "tasks"], texts[:2], [texts[2], missing], [missing, missing]))
    assert ads[1].text == texts[2]
    assert "has no text" in ads[2].error


def test_a_part_that_excel_has_destroyed_is_an_error(read, texts):
    ads = read("ads.csv", table(["description", "tasks"], texts[:2], [texts[2], "#NAME?"]))
    assert "line 4: a spreadsheet took a text for a formula" in ads[1].error


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\\n"),
        lambda text: text.replace("\n", "\\r\\n"),
        lambda text: text.replace("\n", "_x000D_\n"),
        lambda text: repr(text.encode()),
        lambda text: f"<![CDATA[{text}]]>",
        lambda text: json.dumps({"description": text, "open": True}),
    ],
)
def test_traces_of_an_export_are_undone(read, texts, saved):
    assert results(read("ads.csv", table(["id", "raw"], [1, saved(texts[0])]), text=["raw"])) == texts[:1]


def test_a_row_with_unquoted_line_breaks_is_put_together(read, texts):
    ads = read("ads.tsv", f"id\tdescription\tcity\n1\t{texts[0]}\n- Kochen\tUlm\n2\t{texts[1]}\tLeeds\n")
    assert [(ad.id, ad.text, ad.meta["city"]) for ad in ads] == [
        ("1", f"{texts[0]}\n- Kochen", "Ulm"),
        ("2", texts[1], "Leeds"),
    ]


def test_rows_without_their_empty_last_cells_stay_apart(read, texts):
    content = table(["title", "description", "pay"], ["Koch", texts[0]], ["Data Engineer", texts[1]])
    assert results(read("ads.csv", content)) == texts[:2]


def test_one_slipped_row_does_not_make_the_ids_a_part_of_every_ad(read, texts):
    content = table(["nr", "description"], *enumerate(texts), [texts[1], "x"])
    assert results(read("ads.csv", content))[:3] == texts


def test_two_stray_quotes_swallow_no_rows(read, texts):
    ads = read("ads.tsv", f'id\tdescription\n1\t"{texts[1]}\n2\t{texts[2]}\n3\t{texts[1]} 27"\n')
    assert results(ads) == [f'"{texts[1]}', texts[2], f'{texts[1]} 27"']


def test_row_names_from_r(read, texts):
    content = table(["title", "description"], *([n, "Cook", text] for n, text in enumerate(texts)), delimiter="\t")
    assert [(ad.text, ad.meta["title"]) for ad in read("ads.tsv", content)] == [(text, "Cook") for text in texts]


def test_joined_tables_may_differ_in_their_columns(read, texts):
    content = table(["id", "description", "city"], [1, texts[0], "Ulm"], ["city", "id", "description"])
    ads = read("ads.csv", content + table(["Leeds", 2, texts[1]]))
    assert [(ad.id, ad.text, ad.meta["city"]) for ad in ads] == [("1", texts[0], "Ulm"), ("2", texts[1], "Leeds")]


def test_a_column_with_a_comma_in_its_name_can_be_named(read, texts):
    content = table(["Tasks, duties", "Profile"], texts[:2])
    assert results(read("ads.csv", content, text=["Tasks", "duties", "Profile"])) == ["\n\n".join(texts[:2])]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ('"id,description"\n"1,""We hire a cook, and pay well"""\n', {}, "all columns stand in the first one"),
        ("id,description\n1,Köchin gesucht\n", {"encoding": "cp1252"}, "this file is UTF-8"),
        ("<!DOCTYPE html><html><body>Sorry, you may not see this</body></html>", {}, "did the download fail"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(read, content, options, cause):
    [ad] = read("ads.csv", content, **options)
    assert cause in ad.error


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("<p>You know <title> and <select>.</p><p>Apply</p>", "You know <title> and <select>.\n\nApply"),
        ("<p>Cook</p><script>var cut", "Cook"),
        ("<p>R&amp;amp;D</p>", "R&D"),
        ('<p class="a">Cook<p class="a">Plan', "Cook\n\nPlan"),
        ("&#60;p&#62;Cook&#60;/p&#62;", "Cook"),
        ("<b>Tasks</b>\nCook\n\n<b>Profile</b>\nCalm<br>", "Tasks\nCook\n\nProfile\nCalm"),
        ("**Hours:** 5*8 or 4*10", "Hours: 5*8 or 4*10"),
        ("Vollzeit\\nachts", "Vollzeit\\nachts"),
    ],
)
def test_odd_markup_loses_no_text(field, text):
    assert files.clean_text(field) == text


def test_a_teaser_in_the_job_posting_gives_way_to_the_page(read, texts):
    posting = json.dumps({"@type": "JobPosting", "description": "Come and cook for our guests...", "industry": "Food"})
    body = "".join(f"<p>{text}</p>" for text in texts[1:])
    [ad] = read("ad.html", f'<html><script type="application/ld+json">{posting}</script><body>{body}</body></html>')
    assert (ad.text, ad.meta["industry"]) == ("\n\n".join(texts[1:]), "Food")


def test_each_posting_in_microdata_is_an_ad(read, texts):
    posting = '<div itemscope itemtype="https://schema.org/JobPosting"><p itemprop="description">{}</p></div>'
    assert results(read("ads.html", "".join(map(posting.format, texts[1:])))) == texts[1:]


def test_a_page_keeps_the_headings_of_an_accordion_and_a_wrapper_named_after_cookies(read, texts):
    body = f"<h1>Cook</h1><p>{texts[1]}</p><h2><button>Profile</button></h2><p>{texts[2]}</p><button>Apply</button>"
    [ad] = read("ad.html", f'<html><body><div id="page-with-cookie-bar">{body}</div></body></html>')
    assert ad.text == f"Cook\n\n{texts[1]}\n\nProfile\n\n{texts[2]}"


def test_large_results_in_parquet_are_not_taken_for_a_bomb(tmp_path, monkeypatch, texts):
    monkeypatch.setattr("jobsift.files.limits.FREE_EXPANSION", 10)
    pl.DataFrame({"text": texts}).write_parquet(tmp_path / "ads.parquet")
    assert results(files.read_records(tmp_path / "ads.parquet")) == texts
