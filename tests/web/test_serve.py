"""The real command, on a real port, with a real browser."""

import csv
import io
import json
import re
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

import jobsift
from jobsift.ad import SECTION_LABELS

SERVE = [sys.executable, "-m", "jobsift", "serve", "--port"]
AD = (
    "👩🏽‍💻 Data Analyst 🚀🚀\n\nRequirements\n🐍 You have 3 years of experience with Python and SQL\n"
    "🇬🇧 Fluent English\n\nWhat we offer\n🌴 30 days of holiday and a company pension"
)
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([*SERVE, "0"], stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            line = process.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert address, line
            yield address[0]
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture
def home(page, url):
    page.goto(url)
    return page


def analyse(page, text):
    page.get_by_label("Paste a job ad").fill(text)
    page.get_by_role("button", name="Analyse").click()
    page.wait_for_selector("#figure svg")


def table(*rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue()


def drop(page, name, content):
    page.evaluate(
        """([name, content]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([content], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        [name, content],
    )


def test_a_taken_port_gives_a_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = subprocess.run([*SERVE, str(taken.getsockname()[1])], capture_output=True, encoding="utf-8", timeout=60)
    assert run.returncode == 1
    assert "Choose another --port" in run.stderr
    assert "Traceback" not in run.stderr


def test_an_oversized_request_is_refused_before_its_body_comes(url):
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection:
        connection.request("POST", "/analyze", headers={"Content-Length": "5000000000"})
        assert connection.getresponse().status == 413


def test_a_client_that_closes_its_connection_still_reads_the_refusal(url):
    with pytest.raises(HTTPError, match="413") as refusal:
        build_opener(ProxyHandler({})).open(f"{url}/analyze", b" " * 21_000_000, timeout=30)
    refusal.value.close()


def test_highlights_stay_in_place_after_emoji(home):
    analyse(home, AD)
    ad = jobsift.analyze(AD)
    marks = home.locator("#reading mark").all_text_contents()
    assert marks == [span.text for span in sorted(ad.spans, key=lambda span: span.start)]
    assert "Python" in marks
    assert " ".join(home.locator("#reading p").all_text_contents()).split() == AD.split()
    assert home.locator("#reading h3").all_text_contents() == [section.label for section in ad.sections]


def test_the_curves_are_drawn_in_the_colours_of_the_sections(home):
    analyse(home, AD)
    assert home.locator("#figure polyline").count() == len(SECTION_LABELS)
    border = home.locator("[data-label=offer] p").evaluate("p => getComputedStyle(p).borderLeftColor")
    assert home.locator("#figure polyline", has_text="offer").evaluate("p => getComputedStyle(p).stroke") == border


def test_it_works_by_keyboard_and_without_colour(home):
    home.locator("#text:focus").wait_for()
    home.keyboard.insert_text(AD)
    home.keyboard.press("Control+Enter")
    home.locator("#title:focus").wait_for()
    for _ in range(20):
        home.keyboard.press("Tab")
        if home.locator(":focus").text_content() == "Python":
            break
    home.keyboard.press("Enter")
    found = home.locator("mark.found")
    assert found.text_content() == "Python"
    assert "tool" in found.evaluate("mark => getComputedStyle(mark, '::after').content")


def test_markup_in_an_ad_stays_text(home):
    analyse(home, f"{AD}\n{SCRIPT}")
    assert SCRIPT in " ".join(home.locator("#reading p").all_text_contents())
    assert home.locator("main script, #reading img").count() == 0


def test_markup_in_a_file_name_and_a_column_name_stays_text(home):
    name, column = "<img src=x onerror=alert(3)>.csv", "<script>alert(4)</script>"
    drop(home, name, table(["id", column], ["<b>1</b>", AD]))
    home.wait_for_selector("#reading mark")
    assert home.text_content("#file-name") == name
    assert column in home.text_content("#status")
    assert "<b>1</b>" in home.text_content("#about")
    home.get_by_text("How to read").click()
    home.get_by_label("Text column").fill(SCRIPT)
    home.keyboard.press("Enter")
    assert SCRIPT in home.locator("#error:not(:empty)").text_content()
    assert home.locator("main script, main b, form img").count() == 0


def test_a_file_can_be_paged_through_and_downloaded(home, tmp_path):
    path = tmp_path / "ads.csv"
    path.write_bytes(table(["id", "description"], ["a", AD], ["b", ""], ["c", AD.replace("SQL", "Java")]).encode())
    home.set_input_files("#file", path)
    home.wait_for_selector("#reading mark")
    assert "2 ads analysed, 1 not" in home.text_content("#status")
    home.get_by_label("Next ad").click()
    assert "no text" in home.text_content("#ad-error")
    home.get_by_label("Next ad").click()
    assert "Java" in home.locator("#reading mark").all_text_contents()

    with home.expect_download() as download:
        home.get_by_role("button", name="JSON Lines").click()
    assert download.value.suggested_filename == "ads-results.jsonl"
    assert [json.loads(line)["id"] for line in download.value.path().read_bytes().splitlines()] == ["a", "b", "c"]
    with home.expect_download() as download:
        home.get_by_role("button", name="CSV by skill").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))
    assert ("c", "Java") in [(row["id"], row["skill"]) for row in rows]


def test_an_error_takes_the_place_of_the_last_result(home):
    analyse(home, AD)
    home.get_by_label("Paste a job ad").fill(" ")
    home.get_by_role("button", name="Analyse").click()
    assert "no text" in home.locator("#error:not(:empty)").text_content()
    assert home.locator("#result").is_hidden()


@pytest.mark.parametrize("language", ["English", "German"])
def test_the_examples_fit_a_phone(home, language):
    home.set_viewport_size({"width": 340, "height": 700})
    home.get_by_role("button", name=language).click()
    home.wait_for_selector("#figure svg")
    assert home.text_content("#about").startswith(language)
    assert home.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_api_reference_sends_its_example(page, url):
    page.goto(f"{url}/docs")
    card = page.locator("section", has=page.get_by_role("heading", name="POST /analyze", exact=True))
    card.get_by_text("Try it").click()
    card.get_by_role("button", name="Send").click()
    status, _, body = card.locator("pre:visible").text_content().partition("\n")
    assert (status, json.loads(body)["language"]) == ("200", "en")
