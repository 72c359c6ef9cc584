import csv
import gzip
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from fastapi.testclient import TestClient

from jobsift import Analyzer
from jobsift.analyzer import MAX_CHARACTERS
from jobsift.web import create_app
from jobsift.web.messages import MAX_ADS, MAX_BYTES

ENGLISH = (
    "Data Analyst 🚀\r\n\r\nRequirements\r\n• You have 3 years of experience with Python and SQL\r\n• Fluent English"
)
GERMAN = "Ihr Profil\n• Sehr gute Kenntnisse in SAP und Excel\n\nWir bieten\n• 30 Tage Urlaub und ein Jobticket"
FRENCH = (
    "Nous recherchons un comptable pour notre équipe à Lyon. Vous avez une bonne maîtrise des outils de gestion et "
    "vous êtes à l'aise avec les clients. Le poste est à pourvoir dès que possible dans une entreprise familiale."
)


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


@pytest.fixture(scope="module")
def client(analyzer):
    with TestClient(create_app(analyzer)) as client:
        yield client


def table(*rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def test_one_ad_gives_the_librarys_record(client, analyzer):
    record = client.post("/analyze", json={"text": ENGLISH}).json()
    assert record == analyzer(ENGLISH).to_dict()
    assert "Python" in [ENGLISH[skill["start"] : skill["end"]] for skill in record["skills"]]


def test_id_and_meta_come_back(client):
    record = client.post("/analyze", json={"text": GERMAN, "id": 17, "meta": {"town": "Graz"}}).json()
    assert (record["id"], record["meta"], record["language"]) == ("17", {"town": "Graz"}, "de")


def test_markup_is_extracted_only_on_request(client):
    html = "<p>You have experience with:</p><ul><li>Python &amp; SQL</li></ul>"
    assert client.post("/analyze", json={"text": html}).json()["text"] == html
    extracted = client.post("/analyze", json={"text": html, "markup": True}).json()["text"]
    assert "Python & SQL" in extracted
    assert "<" not in extracted


def test_json_is_read_as_curl_and_windows_send_it(client):
    body = json.dumps({"text": GERMAN}, ensure_ascii=False).encode("utf-8-sig")
    response = client.post("/analyze", content=body, headers={"content-type": "application/x-www-form-urlencoded"})
    assert response.json()["text"] == GERMAN


def test_a_requests_language_holds_for_it_alone(client):
    assert client.post("/analyze", json={"text": FRENCH, "language": "en"}).json()["language"] == "en"
    assert client.post("/analyze", json={"text": FRENCH}).status_code == 422


def test_a_batch_keeps_its_order_and_goes_on_after_an_error(client):
    ads = [ENGLISH, {"text": " ", "id": "blank"}, {"text": FRENCH, "language": "de"}, {"text": GERMAN}]
    records = client.post("/analyze/batch", json={"ads": ads}).json()["ads"]
    assert [record["text"] for record in records] == [ENGLISH, " ", FRENCH, GERMAN]
    assert [record["error"] for record in records] == [None, "the ad has no text", None, None]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/analyze", b"", "not JSON"),
        ("/analyze", b'{"text": ', "not JSON"),
        ("/analyze", '{"text": "Bürokraft"}'.encode("cp1252"), "UTF-8"),
        ("/analyze", b'{"meta": {"a": ' + b"[" * 100_000, "not JSON"),
        ("/analyze", b"{}", "missing required field `text`"),
        ("/analyze", b'{"txt": "nurse"}', "unknown field `txt`"),
        ("/analyze", b'{"text": 5}', "Expected `str`, got `int` - at `$.text`"),
        ("/analyze", b'{"text": ""}', "no text"),
        ("/analyze", b'{"text": "nurse", "language": "xx"}', "must be one of de, en, got 'xx'"),
        ("/analyze/batch", b'{"ads": "nurse"}', "Expected `array`"),
        ("/analyze/batch", b'{"ads": ["nurse", 5]}', "$.ads[1]"),
        ("/analyze/batch?format=doc", b'{"ads": []}', "parameter format"),
        ("/analyze/file", b"nurse", "parameter name"),
        ("/analyze/file?name=ads.csv&text=body", table(["description"], [GERMAN]), "body"),
        ("/analyze/file?name=ad.pdf", b"%PDF-1.7 and no more", "ad.pdf"),
        ("/analyze/file?name=ads.csv", b"", "ads.csv"),
        ("/curves", b'{"text": " "}', "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_request_gets_422_with_its_cause(client, path, body, cause):
    response = client.post(path, content=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_a_form_upload_is_told_what_to_send(client):
    response = client.post("/analyze/file?name=ad.txt", files={"file": ("ad.txt", GERMAN)})
    assert (response.status_code, "--data-binary" in response.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/analyze", lambda: b" " * (MAX_BYTES + 1), "20 MB"),
        ("/analyze", lambda: iter([b" " * MAX_BYTES, b" "]), "20 MB"),  # in chunks, so that no length is declared
        ("/analyze", lambda: json.dumps({"text": "a" * (MAX_CHARACTERS + 1)}), "200,000"),
        ("/analyze/batch", lambda: json.dumps({"ads": ["nurse"] * (MAX_ADS + 1)}), "1,000 ads"),
        ("/analyze/file?name=a.jsonl.gz", lambda: gzip.compress(b'{"text": "nurse"}\n' * 100_000), "1,000 ads"),
    ],
)
def test_an_oversized_request_gets_413_with_its_cause(client, path, body, cause):
    response = client.post(path, content=body())
    assert response.status_code == 413
    assert cause in response.json()["detail"]


def test_a_file_goes_through_the_readers(client):
    data = table(["id", "town", "description"], ["a", "Leeds", ENGLISH], ["b", "Graz", GERMAN])
    answer = client.post("/analyze/file?name=ads.csv", content=data).json()
    assert [(ad["id"], ad["language"], ad["meta"]["town"]) for ad in answer["ads"]] == [
        ("a", "en", "Leeds"),
        ("b", "de", "Graz"),
    ]
    assert "description" in answer["notes"][0]


def test_a_files_encoding_can_be_named(client):
    data = table(["description"], [GERMAN + " für Bürokräfte"]).decode().encode("cp1252")
    (ad,) = client.post("/analyze/file?name=ads.csv&encoding=cp1252", content=data).json()["ads"]
    assert ad["text"].endswith("für Bürokräfte")


def test_a_file_name_is_never_a_path(client, tmp_path):
    secret = tmp_path / "ad.txt"
    secret.write_text(ENGLISH, encoding="utf-8")
    before = secret.read_bytes()
    answer = client.post("/analyze/file", params={"name": str(secret)}, content=GERMAN.encode()).json()
    assert [ad["text"] for ad in answer["ads"]] == [GERMAN]
    assert secret.read_bytes() == before


def test_results_come_in_other_formats(client, analyzer):
    def answer(query):
        return client.post(f"/analyze/batch?{query}", json={"ads": [ENGLISH, GERMAN]}).content

    assert [json.loads(line)["text"] for line in answer("format=jsonl").splitlines()] == [ENGLISH, GERMAN]
    assert pl.read_parquet(answer("format=parquet"))["language"].to_list() == ["en", "de"]
    assert pl.read_csv(answer("format=csv"))["language"].to_list() == ["en", "de"]
    assert {"Python", "SAP"} <= set(pl.read_csv(answer("format=csv&rows=skill"))["skill"])


def test_curves_are_an_svg_figure(client):
    response = client.post("/curves", json={"text": GERMAN})
    assert response.headers["content-type"] == "image/svg+xml"
    assert response.text.startswith("<svg")


def test_clients_at_once_each_get_their_own_result(client, analyzer):
    texts = [f"{text}\nReference {number}" for number in range(32) for text in (ENGLISH, GERMAN)]
    with ThreadPoolExecutor(32) as pool:
        records = list(pool.map(lambda text: client.post("/analyze", json={"text": text}).json(), texts))
    assert records == [analyzer(text).to_dict() for text in texts]


def test_health_names_the_model(client, analyzer):
    assert client.get("/health").json() == {"status": "ok", "model": analyzer.name, "languages": ["de", "en"]}


def test_openapi_is_complete_and_its_examples_work(client):
    response = client.get("/openapi.json")
    api = response.json()
    assert set(api["paths"]) == {"/analyze", "/analyze/batch", "/analyze/file", "/curves", "/health"}
    assert set(re.findall(r'"#/components/schemas/(\w+)"', response.text)) == set(api["components"]["schemas"])
    for path in ("/analyze", "/analyze/batch", "/curves"):
        example = api["paths"][path]["post"]["requestBody"]["content"]["application/json"]["example"]
        assert client.post(path, json=example).status_code == 200


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_pages_forbid_other_hosts(client, path):
    assert "default-src 'self'" in client.get(path).headers["content-security-policy"]


def test_naming_a_language_does_not_load_the_model_again(client, monkeypatch):
    monkeypatch.setattr("jobsift.analyzer.load_tagger", lambda _: pytest.fail("the model was loaded again"))
    assert client.post("/analyze", json={"text": ENGLISH, "language": "DE"}).json()["language"] == "de"
    assert client.post("/analyze", json={"text": ENGLISH}).json()["language"] == "en"


def test_one_odd_ad_does_not_spoil_a_batch(client):
    ads = [f"{ENGLISH}\ud83d", {"text": "<div>" * 3000 + "</div>", "markup": True, "id": "2"}]
    cut, nested = client.post("/analyze/batch", content=json.dumps({"ads": ads})).json()["ads"]
    assert (cut["text"], cut["error"]) == (ads[0], None)
    assert nested["id"] == "2" and "nested" in nested["error"]


def test_rows_by_skill_need_csv(client):
    answer = client.post("/analyze/batch?rows=skill", json={"ads": [ENGLISH]})
    assert (answer.status_code, answer.json()["detail"]) == (422, "rows=skill is for CSV: add format=csv")


@pytest.mark.parametrize("route", ["/analyze", "/curves", "/analyze/batch?format=csv", "/analyze/batch?format=parquet"])
def test_half_an_emoji_is_accepted_everywhere(client, route):
    ad = {"text": f"\ud83d {ENGLISH}", "id": "\ud83d", "meta": {"\ud83d": "\ud83d"}}
    assert client.post(route, content=json.dumps({"ads": [ad]} if "batch" in route else ad)).status_code == 200
