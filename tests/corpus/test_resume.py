import errno
import io
import os
import random
import signal
import subprocess
import sys
import time

import polars as pl
import pytest

from jobsift import Analyzer
from jobsift.corpus import analyze_files
from jobsift.errors import InputError, JobsiftError

pytestmark = pytest.mark.usefixtures("small_chunks")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")


class After:
    """An observer that acts once that many ads are done. By default it presses Ctrl-C."""

    def __init__(self, count, act=lambda: signal.default_int_handler(signal.SIGINT, None)):
        self.count, self.act = count, act

    def note(self, message):
        pass

    def update(self, count, share):
        if count >= self.count:
            self.act()


@pytest.fixture
def run(analyzer):
    return lambda *paths, **options: analyze_files(*paths, **{"analyzer": analyzer, "jobs": 1} | options)


@pytest.fixture
def break_off(run):
    def break_off(*paths, after=10, **options):
        with pytest.raises(KeyboardInterrupt):
            run(*paths, observer=After(after), **options)

    return break_off


@pytest.mark.parametrize("suffix", [".jsonl", ".jsonl.gz", ".csv", ".parquet"])
def test_ten_breaks_give_the_output_of_an_unbroken_run(run, break_off, make_ads, tmp_path, suffix):
    source = make_ads(50)
    source.write_bytes(source.read_bytes() * 2 + b"not JSON\n")
    whole, output = tmp_path / f"whole{suffix}", tmp_path / f"out{suffix}"
    expected = run(source, whole, duplicates=True)
    for after in sorted(random.Random(1).sample(range(1, 55), 10)):
        break_off(source, output, after=after, duplicates=True)
        assert not output.exists()
        with (tmp_path / f"out{suffix}.partial" / "spool").open("ab") as spool:
            spool.write(b'{"id": "written after the last checkp')
    summary = run(source, output, duplicates=True)
    assert summary.resumed >= after
    assert (str(summary), summary.first_errors) == (str(expected), expected.first_errors)
    assert summary.duplicates == 50
    if suffix == ".parquet":
        assert pl.read_parquet(output).equals(pl.read_parquet(whole))
    else:
        assert output.read_bytes() == whole.read_bytes()
    assert len(list(tmp_path.iterdir())) == 3


def test_finished_work_is_not_done_again(run, break_off, analyzer, make_ads, tmp_path, monkeypatch):
    paths = make_ads(30), tmp_path / "out.jsonl"
    break_off(*paths, after=20)
    seen = []
    pipe = analyzer.pipe
    monkeypatch.setattr(analyzer, "pipe", lambda ads: seen.extend(ads) or pipe(ads))
    assert run(*paths).resumed == 30 - len(seen) >= 20


@pytest.mark.parametrize(
    ("options", "named"),
    [({"no_text": True}, "--no-text"), ({"duplicates": True}, "--duplicates"), ({"text": "id"}, "--text")],
)
def test_other_options_are_refused_and_the_work_is_kept(run, break_off, make_ads, tmp_path, options, named):
    paths = make_ads(30), tmp_path / "out.jsonl"
    break_off(*paths)
    with pytest.raises(InputError, match=f"unfinished run with {named} "):
        run(*paths, **options)
    assert run(*paths).resumed >= 10


def test_another_model_or_language_is_refused(run, break_off, analyzer, make_ads, tmp_path, monkeypatch):
    paths = make_ads(30), tmp_path / "out.jsonl"
    break_off(*paths)
    with pytest.raises(InputError, match="--language"):
        run(*paths, analyzer=Analyzer(language="de"))
    monkeypatch.setattr(analyzer, "name", "retrained")
    with pytest.raises(InputError, match=r"the model .*, not retrained"):
        run(*paths)


def test_other_inputs_are_refused_even_with_the_same_size_and_date(run, break_off, make_ads, tmp_path):
    source, output = make_ads(30), tmp_path / "out.jsonl"
    break_off(source, output)
    with pytest.raises(InputError, match="other or changed inputs"):
        run(make_ads(30, "more.jsonl"), output)
    status = source.stat()
    source.write_bytes(source.read_bytes().replace(b"SQL", b"SAP", 1))
    os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(InputError, match="other ads in its input"):
        run(source, output)
    assert not output.exists()


def test_standard_input_resumes_only_with_the_same_ads(run, break_off, make_ads, tmp_path, monkeypatch):
    def feed(data):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        return "-", tmp_path / "out.jsonl"

    ads = make_ads(30).read_bytes()
    break_off(*feed(ads))
    for other in (ads.replace(b"SQL", b"SAP"), b"".join(ads.splitlines(keepends=True)[:4])):
        with pytest.raises(InputError, match="ads in its input"):
            run(*feed(other))
    summary = run(*feed(ads))
    assert (summary.ads, summary.resumed >= 10) == (30, True)


def test_a_lost_spool_starts_afresh_and_a_damaged_checkpoint_is_named(run, break_off, make_ads, tmp_path):
    paths = make_ads(30), tmp_path / "out.jsonl"
    break_off(*paths)
    (tmp_path / "out.jsonl.partial" / "spool").unlink()
    summary = run(*paths)
    assert (summary.ads, summary.resumed) == (30, 0)
    break_off(*paths)
    (tmp_path / "out.jsonl.partial" / "checkpoint").write_bytes(b"rubbish" * 100)
    with pytest.raises(InputError, match="damaged: delete the folder"):
        run(*paths)


def test_two_runs_cannot_share_an_output(run, make_ads, tmp_path):
    paths = make_ads(12), tmp_path / "out.jsonl"
    refusals = []

    def intrude():
        with pytest.raises(InputError, match="another run is at work") as refusal:
            run(*paths)
        refusals.append(refusal)

    run(*paths, observer=After(1, intrude))
    assert refusals
    assert len(paths[1].read_bytes().splitlines()) == 12


@posix_only
def test_a_full_disk_stops_the_run_and_it_resumes(run, make_ads, tmp_path):
    import resource

    source, output = make_ads(100), tmp_path / "out.jsonl"
    run(source, tmp_path / "whole.jsonl")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / "whole.jsonl").stat().st_size // 2, limits[1]))
    try:
        with pytest.raises(JobsiftError, match=r"cannot write .*the same command resumes"):
            run(source, output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not output.exists()
    assert 0 < run(source, output).resumed < 100
    assert output.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_a_full_disk_at_the_very_end_loses_no_work(run, make_ads, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    paths = make_ads(20), tmp_path / "out.csv"
    with monkeypatch.context() as patch:
        patch.setattr("jobsift.files.Writer.join", fail)
        with pytest.raises(JobsiftError, match="No space left on device"):
            run(*paths)
    assert not paths[1].exists()
    assert run(*paths).resumed == 20


@posix_only
def test_the_command_resumes_after_ctrl_c_and_kill(run, make_ads, tmp_path, monkeypatch):
    monkeypatch.undo()  # the command has chunks of the real size
    source, output = make_ads(8000), tmp_path / "out.jsonl"
    spool = tmp_path / "out.jsonl.partial" / "spool"
    command = [sys.executable, "-m", "jobsift", "analyze", source, "-o", output, "--jobs", "2"]

    def stop(how):
        size = spool.stat().st_size if spool.exists() else 0
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
            while process.poll() is None and not (spool.exists() and spool.stat().st_size > size + 1_500_000):
                time.sleep(0.01)
            how(process)
            # Workers hold the pipe open too, so this also waits for their end.
            return process.communicate(timeout=60)[1], process.returncode

    message, code = stop(lambda process: os.killpg(process.pid, signal.SIGINT))
    assert (code, "the same command resumes" in message, "Traceback" in message) == (130, True, False)
    message, code = stop(subprocess.Popen.kill)
    assert (code, "Resuming after" in message, "Traceback" in message) == (-signal.SIGKILL, True, False)
    assert not output.exists()
    assert run(source, output).resumed
    run(source, tmp_path / "whole.jsonl")
    assert output.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
