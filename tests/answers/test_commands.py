import polars as pl
import pytest

from jobsift import top
from jobsift.errors import InputError
from jobsift.files import Writer

RAW = (
    "company,text\n"
    + "Eel Ltd,We are hiring a developer. Requirements: you have good knowledge of Python and SQL.\n" * 2
)


def test_top_states_its_denominator(command, results, counted):
    shown = command("top", results, "--by", "sector").stdout
    assert f"Counted {len(counted)} of 300 ads. Left out: 11 with an error, 10 marked as duplicates." in shown
    assert "clustered by 'company'" in shown
    assert "(no value)" in shown


@pytest.mark.parametrize(("name", "read"), [("t.csv", pl.read_csv), ("t.parquet", pl.read_parquet)])
def test_a_saved_table_is_the_python_table(command, results, tmp_path, name, read):
    assert "Counted" in command("top", results, "--by", "sector", "-o", tmp_path / name).stderr
    saved, expected = read(tmp_path / name), top(results, by="sector")
    assert saved.columns == expected.columns
    assert saved.select("group", "name", "ads", "low").rows() == expected.select("group", "name", "ads", "low").rows()


def test_matrix(command, results, counted, tmp_path):
    command("top", results, "--matrix", "-n", 2, "-o", tmp_path / "m.csv")
    table = pl.read_csv(tmp_path / "m.csv")
    assert (table.height, len(table.select(pl.col("^(tool|soft|hard)_.*$")).columns)) == (len(counted), 2)


def test_find_with_a_list(command, results, tmp_path):
    (tmp_path / "list.txt").write_bytes("\ufeffpython\r\n\r\neel smoking\r\n".encode())
    command("find", results, "--list", tmp_path / "list.txt", "-o", tmp_path / "s.csv", "--matches", tmp_path / "m.csv")
    for name in ("s.csv", "m.csv"):
        assert pl.read_csv(tmp_path / name)["phrase"].unique(maintain_order=True).to_list() == ["python", "eel smoking"]


def test_raw_ads_are_analysed_first(command, tmp_path):
    (tmp_path / "raw.csv").write_text(RAW, encoding="utf-8")
    assert "Python" in command("top", tmp_path / "raw.csv").stdout
    assert "python (2)" in command("find", tmp_path / "raw.csv", "python").stdout
    assert top(pl.read_csv(tmp_path / "raw.csv"), skill="python").select("ads", "employers").rows() == [(2, 1)]


@pytest.mark.parametrize("arguments", [["top"], ["find", "python"]])
def test_an_input_is_never_overwritten(command, market, tmp_path, arguments):
    Writer(path := tmp_path / "r.parquet").write(market)
    before = path.read_bytes()
    for source in (path, tmp_path):
        with pytest.raises(InputError, match="overwritten"):
            command(arguments[0], source, *arguments[1:], "-o", path)
    assert path.read_bytes() == before


def test_large_results_are_not_taken_for_raw_ads(results, monkeypatch):
    expected = top(results)
    monkeypatch.setattr("jobsift.files.limits.FREE_EXPANSION", 0)  # as if the file were large
    assert top(results).equals(expected)


def test_files_that_cannot_be_counted(command, market, results, tmp_path):
    Writer(tmp_path / "flat.csv").write(market)
    (tmp_path / "raw.csv").write_text(RAW, encoding="utf-8")
    (tmp_path / "cut.parquet").write_bytes(results.read_bytes()[:-100])
    for inputs, message in [
        (["flat.csv"], "flat CSV"),
        (["raw.csv", results], "results alone"),
        (["cut.parquet"], "cut.parquet"),
    ]:
        with pytest.raises(InputError, match=message):
            command("top", *(tmp_path / name for name in inputs))


def test_nothing_from_the_ads_steers_the_terminal_or_a_spreadsheet(command, make, tmp_path):
    hostile = "=1\x1b]0;x\x07<script>"
    meta = {"company": "A", "[red]\x1b[2J": f"[bold]{hostile}"}
    Writer(path := tmp_path / "r.jsonl").write(
        [make(meta=meta, job=f"abroad {hostile.replace(']', '')} [hard =2\x1b[0m]")]
    )
    for arguments in (["top", path], ["find", path, "abroad"]):
        shown = command(*arguments, "--by", "[red]\x1b[2J", "--employer", "[red]\x1b[2J").stdout
        assert "\x1b" not in shown
        assert "[bold]=1\\x1b]0;x\\x07<script>" in shown
    command("top", path, "-o", tmp_path / "t.csv")
    assert pl.read_csv(tmp_path / "t.csv")["name"][0].startswith("'=2")
