import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from jobsift import Ad, files
from jobsift.corpus.chunks import Chunk
from jobsift.corpus.pool import Pool, WorkerError
from jobsift.errors import InputError
from jobsift.tagger.card import Card

NO_MODEL = SimpleNamespace(name="none")


def chunks_of(*texts):
    return [Chunk([Ad(id=str(number), text=text)]) for number, text in enumerate(texts)]


def run(task, chunks, jobs=2, analyzer=NO_MODEL):
    with Pool(analyzer, jobs) as pool:
        return [result for _, result in pool.map(task, chunks)]


def test_results_keep_input_order_and_come_from_several_workers(doubles):
    results = run(doubles.obey, chunks_of("sleep 0.5", *["print"] * 19))
    assert [ads for _, ads in results] == [[(str(number), None)] for number in range(20)]
    workers = {pid for pid, _ in results}
    assert len(workers) == 2
    assert not any(map(psutil.pid_exists, workers))


@pytest.mark.parametrize(("chunks", "jobs"), [(5, 8), (30, 1)])
def test_small_input_or_one_job_starts_no_process(doubles, chunks, jobs):
    assert {pid for pid, _ in run(doubles.obey, chunks_of(*["-"] * chunks), jobs)} == {os.getpid()}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_pdf_among_other_files_cannot_crash_a_small_run(doubles, jobs):
    sources = [files.Source("ad.txt", data=b"Cook"), files.Source("ad.pdf", data=b"%PDF-1.4")]
    [results] = run(doubles.crash_on_pdf, [Chunk(list(files.read_rows(sources)))], jobs)
    assert results == ["Cook", "ad.pdf: this ad crashes the process that works on it"]


def test_small_but_slow_input_moves_on_to_workers(doubles, monkeypatch):
    monkeypatch.setattr("jobsift.corpus.pool._LARGE_SECONDS", 0.2)
    results = run(doubles.obey, chunks_of("sleep 0.3", "-", "-"))
    assert [pid == os.getpid() for pid, _ in results] == [True, False, False]


def test_workers_are_single_threaded(doubles, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    assert set(run(doubles.thread_limit, chunks_of(*"abcdefgh"))) == {"1"}


def test_endless_input_is_read_only_a_little_ahead(doubles):
    numbers = count()
    with Pool(NO_MODEL, 2) as pool:
        results = pool.map(doubles.obey, (Chunk([Ad(id=str(number))]) for number in numbers))
        for _ in range(50):
            next(results)
    assert next(numbers) < 60


def test_an_error_in_a_worker_reaches_the_caller(doubles):
    with pytest.raises(InputError, match="for this reason"):
        run(doubles.obey, chunks_of(*"abcdefgh", "refuse for this reason"))


def test_a_dead_worker_is_replaced_and_loses_nothing(doubles, tmp_path):
    results = run(doubles.obey, chunks_of(*"abc", f"crash-once {tmp_path / 'crashed'}", *"defg"))
    assert (tmp_path / "crashed").exists()
    assert [ads for _, ads in results] == [[(str(number), None)] for number in range(8)]


def test_an_ad_that_always_crashes_its_worker_costs_only_itself(doubles):
    guilty = Chunk([Ad(id="before"), Ad(id="guilty", text="crash"), Ad(id="after")])
    *_, (_, ads) = run(doubles.obey, [*chunks_of(*"abcdefg"), guilty])
    assert ads == [("before", None), ("guilty", "this ad crashes the process that works on it"), ("after", None)]


def test_workers_that_cannot_start_stop_the_run_and_blame_no_ad(doubles):
    with pytest.raises(WorkerError, match="exit code 4"):
        run(doubles.obey, chunks_of(*"abcdefgh"), analyzer=doubles.DiesWhenLoaded())


@pytest.mark.parametrize(("encoder", "in_workers"), [("hashed", True), ("transformer", False)])
def test_a_transformer_is_not_copied_into_workers_by_default(doubles, tmp_path, monkeypatch, encoder, in_workers):
    monkeypatch.setattr("jobsift.corpus.pool.usable_cores", lambda: 2)
    Card(name="test", encoder=encoder, languages=[], sections=[], skill_kinds=[], fact_kinds=[]).save(tmp_path)
    results = run(doubles.obey, chunks_of(*"abcdefgh"), None, SimpleNamespace(name="test", options={"model": tmp_path}))
    assert {pid != os.getpid() for pid, _ in results} == {in_workers}


def test_jobs_must_be_positive():
    with pytest.raises(InputError, match="at least 1, got 0"):
        Pool(NO_MODEL, 0)


def test_busy_workers_end_with_a_killed_parent(tmp_path):
    # No `__main__` guard either: workers must not run the user's script again.
    script = tmp_path / "script.py"
    busy = tmp_path / "busy"
    busy.mkdir()
    script.write_text(
        f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
        "from corpus_doubles import obey\n"
        "from jobsift import Ad\n"
        "from jobsift.corpus.chunks import Chunk\n"
        "from jobsift.corpus.pool import Pool\n"
        "from types import SimpleNamespace\n"
        "pool = Pool(SimpleNamespace(name='none'), 2)\n"
        f"list(pool.map(obey, [Chunk([Ad(text={f'hang {busy}'!r})])] * 9))\n",
        encoding="utf-8",
    )
    with subprocess.Popen([sys.executable, script]) as parent:
        while len(pids := list(busy.iterdir())) < 2 and parent.poll() is None:
            time.sleep(0.05)
        workers = [psutil.Process(int(pid.name)) for pid in pids]
        parent.kill()
    assert len(workers) == 2
    deadline = time.monotonic() + 20
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
