import json

import pytest

from jobsift.errors import InputError
from jobsift.files import choose_columns


def lines(records):
    return "\n".join(map(json.dumps, records))


def test_the_choice_is_told(read, records):
    read("ads.jsonl", lines(records))
    assert read.notes == ["ads.jsonl: text from description, id from id"]


def test_prose_is_found_under_any_name(texts):
    columns = choose_columns([{"title": "Cook", "url": "https://example.org/a/b", "feld7": text} for text in texts])
    assert columns.text == ("feld7",)


def test_all_parts_are_taken_in_the_order_of_an_ad(texts):
    record = {"job": {"benefits": "Free lunch every day", "tasks": texts[1], "a.b": 1}, "company_profile": texts[0]}
    ad = choose_columns([record]).to_ad(record)
    assert ad.text == f"{texts[0]}\n\n{texts[1]}\n\nFree lunch every day"
    assert ad.meta == {"job": {"a.b": 1}}
    assert "tasks" in record["job"]


def test_the_same_ad_twice_is_taken_once(texts):
    both = {"descriptionHtml": f"<p>{texts[1]}</p>", "descriptionPlain": texts[1].upper()}
    columns = choose_columns([both])
    assert columns.to_ad(both).text == texts[1]
    assert columns.to_ad({"descriptionHtml": None, "descriptionPlain": texts[2]}).text == texts[2]


def test_prose_left_out_is_named_with_the_option_that_adds_it(texts):
    record = {"Job Description": texts[1] * 20, "Legal note": texts[2]}
    assert 'left in meta: Legal note (to add: --text "Job Description,Legal note")' in choose_columns([record]).note
    assert choose_columns([record], ["job description", "LEGAL NOTE"]).to_ad(record).text.endswith(texts[2])


def test_text_that_begins_late_in_the_file_is_found(read, texts):
    records = [{"id": n, "feld": ""} for n in range(1000)] + [{"id": "last", "feld": texts[0]}]
    assert read("ads.jsonl", lines(records))[-1].text == texts[0]


def test_a_part_that_first_appears_after_the_sample_is_taken(read, texts):
    records = [{"description": texts[0]}] * 300 + [
        {"description": texts[0], "requirements": texts[1]},
        {"body": "Cook"},
    ]
    assert [ad.text for ad in read("ads.jsonl", lines(records))[-2:]] == [f"{texts[0]}\n\n{texts[1]}", "Cook"]


def test_lists_become_lines():
    for tasks in (["Cook good meals", "Clean up"], "['Cook good meals', 'Clean up']"):
        assert choose_columns([{"tasks": tasks}]).to_ad({"tasks": tasks}).text == "Cook good meals\nClean up"


def test_listings_without_text_stop_with_their_columns(read):
    with pytest.raises(InputError, match=r"list.json: found 2 records but no ad text.*id, title.*--text"):
        read("list.json", json.dumps({"results": [{"id": 1, "title": "Cook"}, {"id": 2, "title": "Nurse"}]}))


def test_named_columns(read, texts):
    data = json.dumps({"jobs": [{"ref": "007", "parts": {"a": "One", "b": "Two"}, "description": texts[0]}]})
    [ad] = read("ads.json", data, text=["jobs[].parts.b", "a"], id="REF")
    assert (ad.id, ad.text, ad.meta["description"]) == ("007", "Two\n\nOne", texts[0])
    with pytest.raises(InputError, match=r"--text must name a column, got 'nope'; the columns are ref, parts\.a"):
        read("ads.json", data, text=["nope"])


@pytest.mark.parametrize("name", ["results.jsonl", "results.json"])
def test_a_record_is_read_afresh_with_its_text_untouched(read, texts, name):
    record = {
        "id": 1,
        "language": "en",
        "text": "<b>Java</b> &amp; C\\+\\+",
        "company": texts[1],
        "meta": {"zip": "01"},
    }
    record["skills"] = [{"text": "Java", "start": 3, "end": 7, "kind": "tool"}]
    [ad] = read(name, json.dumps(record))
    assert (ad.id, ad.text, ad.language, ad.skills) == ("1", record["text"], None, None)
    assert ad.meta == {"company": texts[1], "zip": "01"}


def test_a_bare_record_keeps_its_meta_flat(read, texts):
    [ad] = read("ads.jsonl", json.dumps({"id": "1", "text": texts[0], "meta": {"summary": texts[1]}}))
    assert (ad.text, ad.meta) == (texts[0], {"summary": texts[1]})


def test_the_text_column_keeps_its_offsets_unless_it_is_plainly_markup(read):
    ads = read("ads.jsonl", lines({"text": text} for text in ("**Tasks** &amp;", "<p>Tasks</p>", "**C\\+\\+**")))
    assert [ad.text for ad in ads] == ["**Tasks** &amp;", "Tasks", "C++"]
