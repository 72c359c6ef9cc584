import json

import pandas as pd
import pytest

from jobsift.files import json_files

LEGAL = "You may use this feed if you link back to us and name us as the source of every ad that you show on a page."
SHAPES = {
    "list": lambda ads: json.dumps(ads, indent=1),
    "wrapper": lambda ads: json.dumps({"filters": [{"id": 1, "name": "IT"}], "legal": LEGAL, "jobs": ads}),
    "deep wrapper": lambda ads: json.dumps({"response": {"page": {"offene": ads}}}),
    "titled wrapper": lambda ads: json.dumps({"title": "Export", "description": "March", "results": ads}),
    "two lists": lambda ads: json.dumps({"de": ads[:1], "en": ads[1:]}),
    "groups": lambda ads: json.dumps([{"page": 1, "jobs": ads[:2]}, {"page": 2, "jobs": ads[2:]}]),
    "by id": lambda ads: json.dumps({ad["id"]: {key: ad[key] for key in ("description", "city")} for ad in ads}),
    "lines": lambda ads: "\r\n\r\n".join(map(json.dumps, ads)),
    "pages as lines": lambda ads: "\n".join(json.dumps({"data": page}) for page in (ads[:2], [], ads[2:])),
    "one after another": lambda ads: "".join(json.dumps(ad, indent=2) for ad in ads),
    "pandas columns": lambda ads: pd.DataFrame(ads).to_json(),
    "pandas split": lambda ads: pd.DataFrame(ads).to_json(orient="split"),
    "pandas table": lambda ads: pd.DataFrame(ads).to_json(orient="table", index=False),
    "list of rows": lambda ads: json.dumps([list(ads[0]), *(list(ad.values()) for ad in ads)]),
    "dict of lists": lambda ads: json.dumps(pd.DataFrame(ads).to_dict("list")),
    "UTF-16": lambda ads: json.dumps(ads, ensure_ascii=False).encode("utf-16"),
}


@pytest.mark.parametrize("name", ["ads.json", "ads.jsonl", "stdin"])
@pytest.mark.parametrize("shape", SHAPES)
def test_json_shapes(read, records, as_records, shape, name):
    assert as_records(read(name, SHAPES[shape](records))) == records


@pytest.mark.parametrize("shape", ["list", "wrapper", "deep wrapper", "two lists", "groups", "one after another"])
def test_large_json_is_streamed_to_the_same_ads(read, records, as_records, shape, monkeypatch):
    monkeypatch.setattr(json_files, "WHOLE", 50)
    monkeypatch.setattr(json_files, "MAX_ROW", 520)
    monkeypatch.setattr(json_files, "_BLOCK", 4)
    assert as_records(read("ads.json", SHAPES[shape](records))) == records


def test_large_json_may_hold_what_python_writes(read, monkeypatch):
    monkeypatch.setattr(json_files, "WHOLE", 10)
    ads = read("ads.json", json.dumps([{"id": 2**70, "text": "half \ud83d", "pay": float("nan")}] * 2)[:-1])
    assert (ads[1].id, ads[1].text, ads[1].meta) == (str(2**70), "half \ud83d", {"pay": None})
    assert ads[2].error == "ads.json, after record 2: the JSON is cut off"


def test_one_ad_with_lists_of_its_own(read, texts):
    sections = [{"text": "Requirements", "content": f"<li>{texts[1]}</li>"}]
    ad = {"id": 1, "text": "Cook", "description": texts[0], "lists": sections, "items": [], "places": [{"name": "Ulm"}]}
    [read_ad] = read("ad.json", json.dumps(ad))
    assert read_ad.text == f"Cook\n\n{texts[0]}\n\nRequirements\n- {texts[1]}"
    assert read_ad.meta == {"items": [], "places": [{"name": "Ulm"}]}


def test_an_empty_list_does_not_hide_the_ad_around_it(read, texts):
    assert [ad.text for ad in read("ads.jsonl", json.dumps({"Details": texts[0], "items": []}))] == texts[:1]


def test_a_list_of_texts(read, texts):
    assert [(ad.id, ad.text) for ad in read("a.json", json.dumps(texts[:2]))] == [
        ("a.json#1", texts[0]),
        ("a.json#2", texts[1]),
    ]


def test_bad_lines_get_error_records(read):
    lines = ['{"text": "cut', '{"text": "\\ud83d \\u0000", "pay": NaN}', "17", '{"id": 4, "text": null, "city": "Ulm"}']
    ads = read("ads.jsonl", "\n".join(lines))
    assert ads[0].error.startswith("ads.jsonl, line 1: not valid JSON")
    assert (ads[1].text, ads[1].meta) == ("\ud83d \0", {"pay": None})
    assert ads[2].error == "ads.jsonl, line 3: an ad must be a JSON object or a text, got 17"
    assert (ads[3].id, ads[3].error, ads[3].meta) == (
        "4",
        "ads.jsonl, line 4: the ad has no text in text",
        {"city": "Ulm"},
    )


def test_cut_off_json_keeps_the_ads_before_the_cut(read, records, texts):
    ads = read("ads.json", json.dumps({"jobs": records}, indent=1)[:-60])
    assert [ad.text for ad in ads] == [*texts[:2], None]
    assert ads[2].error.startswith("ads.json, line 15: not valid JSON")


def elements(records, tag):
    fields = "<description><![CDATA[{description}]]></description><city>{city}</city>"
    return "".join(f'<{tag} id="{ad["id"]}">{fields.format(**ad)}</{tag}>' for ad in records)


FEEDS = {
    "jobs": lambda ads: f"<source><publisher>Us</publisher>{elements(ads, 'job')}</source>",
    "rss": lambda ads: f"<rss><channel><description>Jobs</description>{elements(ads, 'item')}</channel></rss>",
    "unknown tags": lambda ads: f"<export><liste>{elements(ads, 'vakanz')}</liste></export>",
    "wrapped": lambda ads: f"<data><total>3</total><jobs>{elements(ads, 'vakanz')}</jobs></data>",
    "two kinds": lambda ads: f"<all>{elements(ads[:2], 'job')}{elements(ads[2:], 'internship')}</all>",
    "namespace": lambda ads: f'<feed xmlns="urn:jobs">{elements(ads, "entry")}</feed>',
    "declared": lambda ads: f'<?xml version="1.0" encoding="windows-1252"?><x>{elements(ads, "ad")}</x>'.encode(
        "cp1252"
    ),
}


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("feed", FEEDS)
def test_xml_feeds(read, records, as_records, feed, count):
    assert as_records(read("feed.xml", FEEDS[feed](records[:count]))) == records[:count]


def test_xml_sections_are_parts_of_one_ad(read, texts):
    sections = "".join(f"<part><name>Teil</name><value>{text}</value></part>" for text in texts[1:])
    [ad] = read("feed.xml", f"<all><position><id>7</id><parts>{sections}</parts></position></all>")
    assert (ad.id, ad.text) == ("7", f"Teil\n{texts[1]}\nTeil\n{texts[2]}")


def test_xml_that_does_not_declare_its_encoding(read, records, as_records):
    data = FEEDS["jobs"](records).encode("cp1252")
    assert as_records(read("feed.xml", data, encoding="cp1252")) == records
    assert "--encoding cp1252" in read("feed.xml", data)[-1].error


def test_xml_from_a_database_dump(read):
    [ad] = read("dump.xml", '<table><row><field name="id">7</field><field name="text">Cook</field></row></table>')
    assert (ad.id, ad.text) == ("7", "Cook")


def test_xhtml_inside_xml(read):
    [ad] = read("feed.xml", "<jobs><job><body><h2>Tasks</h2><ul><li>Cook</li></ul></body></job></jobs>")
    assert ad.text == "Tasks\n- Cook"


def test_cut_off_xml_keeps_the_ads_before_the_cut(read, records, texts):
    ads = read("feed.xml", FEEDS["jobs"](records)[:-40])
    assert [ad.text for ad in ads] == [*texts[:2], None]
    assert "not valid XML" in ads[2].error
    assert "line 2" in ads[2].error
