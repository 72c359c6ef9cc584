"""What the timing scripts share: the ads to use, and the cost of a command with all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from jobsift.files import encode_json, read_records

JOBSIFT = [sys.executable, "-m", "jobsift"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    largest_mb: float
    total_mb: float


def read_texts(data: Path, name: str) -> list[str]:
    return [ad.text for ad in read_records(next(data.glob(f"{name}.jsonl*")), check=False) if ad.text]


def write_json_lines(path: Path, texts: Iterable[str], column: str = "text") -> None:
    with path.open("wb") as file:
        file.writelines(encode_json({"id": str(number), column: text}) + b"\n" for number, text in enumerate(texts))


def measure(*command: object) -> Cost:
    """Run a command to its end. Memory is the peak of samples: that of its largest process, and that of all."""
    largest = total = 0
    before, started = os.times(), time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in [process, *process.children(recursive=True)]]
                largest, total = max(largest, *sizes), max(total, sum(sizes))
            # Short waits, so that the end is seen at once, and a sample only now and then.
            deadline = time.perf_counter() + 0.2
            while process.poll() is None and time.perf_counter() < deadline:
                time.sleep(0.01)
        seconds, after = time.perf_counter() - started, os.times()
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read().decode(errors='replace')}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(seconds, cpu, largest / 1e6, total / 1e6)
