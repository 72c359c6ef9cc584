"""Runs a task on each chunk, in order: here for a small input, in worker processes for a large one.

The workers are plain subprocesses. Unlike those of `multiprocessing`, they do not import the user's script again,
so it needs no `__main__` guard, and they end with their parent even when that is killed.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from jobsift.ad import Ad
from jobsift.analyzer import Analyzer
from jobsift.corpus.chunks import Chunk, Row
from jobsift.corpus.worker import receive, send
from jobsift.errors import InputError, JobsiftError, ModelError
from jobsift.tagger.card import Card

Result = TypeVar("Result")
Task = Callable[[Analyzer, Sequence[Row | Ad]], Result]

# Starting workers pays from about a second of work. A slow model gets there with fewer chunks than this.
_LARGE_CHUNKS = 6
_LARGE_SECONDS = 2.0
# Each worker has a core to itself, so libraries that start a thread for every core would only get in its way.
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
)
# Ctrl-C reaches every process of the terminal, and is the parent's to handle.
_BOOT = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    "from jobsift.corpus.worker import serve; serve()"
)


class WorkerError(JobsiftError):
    """A worker process ended before it had answered."""


def usable_cores() -> int:
    """The cores that this process may use, which under a job scheduler or in a container are not all there are."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or no limit in it
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text(encoding="ascii").split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def _default_jobs(analyzer: Analyzer) -> int:
    # A transformer takes gigabytes in each process, and uses all cores by itself.
    model = analyzer.options["model"]
    return 1 if model and Card.load(Path(model)).encoder == "transformer" else usable_cores()


class Pool:
    """Up to `jobs` workers, each with its own copy of the analyzer. Leaving the `with` block ends them at once."""

    def __init__(self, analyzer: Analyzer, jobs: int | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be at least 1, got {jobs}")
        self._analyzer = analyzer
        self._jobs = jobs or _default_jobs(analyzer)
        # A thread for each worker hands it the next chunk the moment it has answered.
        self._threads = ThreadPoolExecutor(self._jobs)
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers.values())
        for worker in workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()

    def map(self, task: Task[Result], chunks: Iterable[Chunk]) -> Iterator[tuple[Chunk, Result]]:
        """Each chunk with its result. Only a few chunks for each worker are read ahead, so memory stays flat."""
        chunks = iter(chunks)
        if self._jobs == 1:
            yield from ((chunk, self._run_now(task, chunk.rows)) for chunk in chunks)
            return
        ahead = deque(islice(chunks, _LARGE_CHUNKS))
        started = time.monotonic()
        while 0 < len(ahead) < _LARGE_CHUNKS and (len(ahead) == 1 or time.monotonic() - started < _LARGE_SECONDS):
            chunk = ahead.popleft()
            yield chunk, self._run_now(task, chunk.rows)
        running: deque[tuple[Chunk, Future[Result]]] = deque()
        for chunk in chain(ahead, chunks):
            running.append((chunk, self._threads.submit(self._run, task, chunk.rows)))
            if len(running) > 2 * self._jobs + 2:
                chunk, future = running.popleft()
                yield chunk, future.result()
        while running:
            chunk, future = running.popleft()
            yield chunk, future.result()

    def _run_now(self, task: Task[Result], rows: Sequence[Row | Ad]) -> Result:
        """Run a chunk in this process, unless one of its rows could take the process down."""
        if any(getattr(row, "may_crash", False) for row in rows):
            return self._threads.submit(self._run, task, rows).result()
        return task(self._analyzer, rows)

    def _run(self, task: Task[Result], rows: Sequence[Row | Ad]) -> Result:
        """Run a chunk in this thread's worker. A worker that dies is replaced, and costs no ad but the guilty one."""
        for _ in range(2):
            worker = self._worker()
            with suppress(WorkerError):
                return cast(Result, worker.ask((task, rows)))
        rows = [row if self._survives(task, row) or self._survives(task, row) else _crashed(row) for row in rows]
        return cast(Result, self._worker().ask((task, rows)))

    def _survives(self, task: Task[Result], row: Row | Ad) -> bool:
        worker = self._worker()
        with suppress(WorkerError):
            worker.ask((task, [row]))
        return worker.alive

    def _worker(self) -> "_Worker":
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise WorkerError("the run was stopped")
            worker = self._workers.get(thread)
            if worker is not None and worker.alive:
                return worker
            worker = self._workers[thread] = _Worker()
        if (name := worker.ask(self._analyzer)) != self._analyzer.name:
            worker.close()
            raise ModelError(f"the model on disk has changed from {self._analyzer.name} to {name} since it was loaded")
        return worker


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(_THREAD_LIMITS, "1"),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self.alive = True

    def ask(self, request: object) -> Any:
        try:
            send(self._requests, pickle.dumps(request))
            reply = pickle.loads(receive(self._replies))
        except (EOFError, OSError) as error:
            self.close()
            raise WorkerError(
                f"a worker process died (exit code {self._process.returncode}); if memory is short, use fewer --jobs"
            ) from error
        if isinstance(reply, Exception):
            raise reply
        return reply

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.alive = False
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):  # closing flushes what the worker never read
            self._requests.close()


def _crashed(row: Row | Ad) -> Ad:
    reason = "this ad crashes the process that works on it"
    return Ad(id=row.id, error=reason, meta=row.meta) if isinstance(row, Ad) else row.failed(reason)
