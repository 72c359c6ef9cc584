import io
import json
import os
import re
import subprocess
import sys

import pytest

from jobsift import Ad, Fact, Section, Skill
from jobsift.cli import main
from jobsift.cli.highlight import highlight
from jobsift.cli.terminal import console, progress, safe, safe_line

HOSTILE = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e[red]:smile:"
STYLE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `jobsift analyze` in this process, and gives its exit code, output and messages."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.argv", ["jobsift", "analyze", *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode()))))
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def terminal(monkeypatch):
    def pretend(stream):
        monkeypatch.setattr(stream, "isatty", lambda: True)
        monkeypatch.setenv("TERM", "xterm")
        for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
            monkeypatch.delenv(name, raising=False)

    return pretend


def test_a_pipe_gets_only_json_lines(command, analyzer, make_texts):
    (text,) = make_texts(1)
    code, out, err = command(stdin=text)
    assert (code, json.loads(out)) == (0, analyzer(text).to_dict() | {"id": "stdin"})
    assert err == "1 ad: 1 analysed (1 de), 0 errors.\n"


def test_the_options_reach_the_run(command, tmp_path):
    source, output = tmp_path / "ads.csv", tmp_path / "out.jsonl"
    source.write_text("nr,a,b\n01,Tätigkeit,Profil\n02,Tätigkeit,Profil\n", encoding="cp1252")
    options = ["--text", "a, b", "--id", "nr", "--encoding", "cp1252", "--language", "en", "--duplicates", "--no-text"]
    code, out, err = command(source, "-o", output, *options)
    last = json.loads(output.read_bytes().splitlines()[1])
    assert (code, out) == (0, "")
    assert (last["id"], last["language"], last["duplicate_of"], last["text"]) == ("02", "en", "01", None)
    assert "text from a, b" in err
    assert "1 duplicate" in err


def test_some_errors_are_listed_and_the_run_succeeds(command, make_ads):
    source = make_ads(1)
    source.write_bytes(source.read_bytes() + b"{broken\n" * 5)
    code, out, err = command(source)
    assert (code, len(out.splitlines())) == (0, 6)
    assert "6 ads: 1 analysed (1 de), 5 errors." in err
    assert "ads.jsonl, line 2: not valid JSON" in err
    assert "and 2 more" in err


def test_the_exit_code_says_when_nothing_could_be_analysed(command):
    code, out, err = command(stdin=" \n")
    assert (code, bool(json.loads(out)["error"])) == (1, True)
    assert "no ad could be analysed" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "no such file"),
        (["-o", "out.doc"], "must end in"),
        (["--rows", "skill"], "for CSV"),
        (["--explain", "-o", "out.jsonl"], "cannot be used with -o"),
    ],
)
def test_a_wrong_command_gets_a_plain_message(command, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, err = command(*arguments, stdin="An ad")
    assert (code, out, message in err, list(tmp_path.iterdir())) == (1, "", True, [])


@pytest.mark.skipif(os.name == "nt", reason="the Windows console is not coloured by escape codes alone")
def test_a_terminal_gets_colours_and_none_of_the_ads_escape_codes(command, terminal, make_texts):
    terminal(sys.stdout)
    rows = [{"id": HOSTILE, "text": f"{make_texts(2)[1]}\n{HOSTILE}"}, {"id": HOSTILE, "text": ""}]
    code, out, err = command(stdin="".join(f"{json.dumps(row)}\n" for row in rows))
    assert code == 0
    assert re.search(r"\x1b\[1;7;3\dmPython\x1b\[0m", out)
    plain = STYLE.sub("", out)
    assert "[requirements]" in plain
    assert "[red]:smile:" in plain
    assert not re.search("[\x1b\x07\x9b\u202e]", plain + err)


def test_highlighting_shows_all_the_text_once_and_marks_the_spans():
    ad = Ad(
        id="7",
        language="en",
        text="* Cook wanted\r\nYou know\x00 HACCP. Bye",
        sections=[Section("job", 2, 13), Section("requirements", 15, 31)],
        skills=[Skill(start=25, end=30, kind="hard", optional=True)],
        facts=[Fact(start=2, end=6, kind="title")],
    )
    shown = highlight(ad)
    assert shown.plain == (
        "== 7, en ==\n[job]\n* Cook wanted\n\n[requirements]\nYou know\\x00 HACCP. Bye\n\n"
        "title  Cook\nhard   HACCP (optional)\n"
    )
    marked = {shown.plain[span.start : span.end]: span.style for span in shown.spans}
    assert (marked["Cook"], marked["HACCP"]) == ("bold underline cyan", "bold reverse yellow")
    assert "wanted" not in highlight(ad, text=False).plain


def test_an_output_that_lacks_a_character_does_not_fail(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(written := io.BytesIO(), encoding="cp1252"))
    console().print("Grüße 🚀")
    assert written.getvalue().strip() == b"Gr\xfc\xdfe \\U0001f680"


def test_safe_text_keeps_what_is_harmless():
    assert safe("Größe\t👩‍💻\r\nC++\rx\x1b\ud800") == "Größe\t👩‍💻\nC++\nx\\x1b\\ud800"
    assert safe_line(" a\n\tb\x08 ") == "a b\\x08"


@pytest.mark.parametrize(("on_terminal", "quiet_seconds"), [(True, -1), (True, 60), (False, -1)])
def test_the_bar_shows_only_on_a_terminal_and_for_long_work(capsys, terminal, monkeypatch, on_terminal, quiet_seconds):
    if on_terminal:
        terminal(sys.stderr)
    monkeypatch.setattr("jobsift.cli.terminal._QUIET_SECONDS", quiet_seconds)
    with progress("Counting", total=2400) as advance:
        advance(1200)
    out, err = capsys.readouterr()
    assert out == ""
    assert ("Counting 1,200" in err and "50%" in err) if on_terminal and quiet_seconds < 0 else err == ""


def test_one_ad_needs_no_heavy_library(make_ads, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "jobsift", "analyze", make_ads(1), "-o", tmp_path / "o.jsonl"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"\| +(\w+)", log))
    assert "onnxruntime" in imported
    assert not imported & {"polars", "pandas", "pyarrow", "rich", "torch", "rensa", "sklearn", "spacy"}


def test_a_reader_that_has_seen_enough_causes_no_noise(make_ads):
    command = [sys.executable, "-m", "jobsift", "analyze", make_ads(1000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == "0"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_a_run_that_analyses_nothing_leaves_earlier_results(command, tmp_path):
    (tmp_path / "ads.csv").write_text("id,text\n1,Köchin gesucht\n", encoding="cp1252")
    (tmp_path / "results.jsonl").write_text("earlier", encoding="utf-8")
    code, _, messages = command(tmp_path / "ads.csv", "-o", tmp_path / "results.jsonl")
    assert code == 1
    assert "is left as it was" in messages and "--encoding cp1252" in messages
    assert (tmp_path / "results.jsonl").read_text(encoding="utf-8") == "earlier"
    assert len(list(tmp_path.iterdir())) == 2
