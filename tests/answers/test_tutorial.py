"""Runs docs/tutorial.md, and checks what its prose says of the output.

The figures depend on the bundled tagger. With JOBSIFT_REFRESH_DOCS=1, the page's output and picture are made anew.
"""

import contextlib
import os
import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "docs" / "tutorial.md"
STEP = re.compile(r"```console\n\$ jobsift (.*)\n((?s:.*?))```")
REFRESH = bool(os.environ.get("JOBSIFT_REFRESH_DOCS"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("tutorial")
    shutil.copytree(ROOT / "examples", path / "examples")
    return path


@pytest.fixture(scope="module")
def outputs(folder, command):
    """For each command, its tables without the notes that follow them."""
    page, shown = TUTORIAL.read_text(encoding="utf-8"), {}
    with contextlib.chdir(folder):
        for line, _ in STEP.findall(page):
            result = command(*shlex.split(line))
            assert result.exit_code == 0, result.output
            blocks = result.stdout.split("\n\n")[: 2 if line.startswith("find") else 1]
            shown[line] = "".join(row.rstrip() + "\n" for row in "\n\n".join(blocks).splitlines())
    if REFRESH:
        page = STEP.sub(lambda step: f"```console\n$ jobsift {step[1]}\n{shown[step[1]]}```", page)
        TUTORIAL.write_text(page, encoding="utf-8")
    return shown


def row(outputs, option, start):
    """The cells of the row that begins so, or of that group's first row, from the command with this option."""
    output = next(output for line, output in outputs.items() if option in line)
    rows = [re.split(r"\s{2,}", line.strip()) for line in output[output.index(f"\n{start}") + 1 :].splitlines()]
    return next(cells for cells in rows if len(cells) > 1)


def test_the_page_shows_the_real_tables(outputs):
    for line, shown in STEP.findall(TUTORIAL.read_text(encoding="utf-8")):
        assert " ".join(shown.splitlines()[:2]).split() == " ".join(outputs[line].splitlines()[:2]).split()


def test_what_the_market_wants(outputs):
    *_, required, _, duties = row(outputs, "-n 12", "Python")
    assert float(required) > 0
    assert float(duties) > 0
    assert int(row(outputs, "benefit", "company pension")[1]) >= 15


def test_which_companies_search_for_whom(outputs):
    for company in ("Lindwiesen Klinik", "Alderwick Care Homes"):
        assert row(outputs, "--distinctive", company)[0] == "empathy"


def test_where_social_skills_matter(outputs):
    assert float(row(outputs, "--rollup", "Health")[-2]) > float(row(outputs, "--rollup", "Software")[-2])


def test_abroad(outputs, folder):
    texts = pl.read_csv(folder / "examples" / "ads.csv")["text"]
    assert int(row(outputs, "Ausland", "anywhere")[1]) == sum("abroad" in text or "Ausland" in text for text in texts)
    ads = {
        (sector, section): ads
        for sector, section, ads in pl.read_csv(folder / "abroad.csv").select("group", "section", "ads").rows()
    }
    assert ads["Software", "offer"] > ads["Software", "requirements"]
    assert ads["Industry", "requirements"] > ads["Industry", "offer"]


def test_the_python_example(outputs, folder):
    (code,) = re.findall(r"```python\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)
    with contextlib.chdir(folder):
        exec(code, names := {})
    assert "Python" in names["tools"]["name"]
    assert names["table"].height == 40


def test_the_report(outputs, folder, page):
    page.set_viewport_size({"width": 1120, "height": 814})
    page.goto((folder / "report.html").as_uri())
    page.wait_for_selector("body[data-drawn]", timeout=120_000)
    assert page.locator("section:has(.trace) h2").all_text_contents() == [
        "Skills", "Required or optional", "Benefits", "Pay and experience", "Groups", "Trend",
    ]  # fmt: skip
    if REFRESH:
        page.screenshot(path=ROOT / "docs" / "report.png")
