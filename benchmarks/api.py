"""Time the HTTP API: one client, then many at once, then requests that must be refused.

    python benchmarks/api.py DATA [--clients 32] [--seconds 30]

It starts its own `jobsift serve` on a free port of 127.0.0.1 and talks to nothing else. The ads come from DATA/unseen.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from statistics import median

from jobsift import Analyzer
from jobsift.files import read_records


@contextmanager
def server() -> Iterator[int]:
    command = [sys.executable, "-m", "jobsift", "serve", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process, ThreadPoolExecutor() as pool:
        try:
            address = re.search(r"127\.0\.0\.1:(\d+)", line := process.stderr.readline())
            if not address:
                sys.exit(f"the server did not start: {line}{process.stderr.read()}")
            pool.submit(sys.stderr.writelines, process.stderr)
            yield int(address[1])
        finally:
            process.terminate()


def client(port: int, path: str, bodies: list[bytes], status: int, seconds: float) -> tuple[list[float], int]:
    """Send one request after another. Returns how long each took, and how many did not get this status."""
    times, errors = [], 0
    deadline = time.perf_counter() + seconds
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        for body in cycle(bodies):
            start = time.perf_counter()
            try:
                connection.request("POST", path, body, {"Content-Type": "application/json"})
                response = connection.getresponse()
                response.read()
                errors += response.status != status
            except (OSError, HTTPException):
                errors += 1
                connection.close()
            times.append(time.perf_counter() - start)
            if time.perf_counter() > deadline:
                break
    return times, errors


def measure(
    name: str, port: int, path: str, bodies: list[bytes], seconds: float, clients: int = 1, status: int = 200
) -> int:
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        runs = list(pool.map(lambda n: client(port, path, bodies[n::clients], status, seconds), range(clients)))
    elapsed = time.perf_counter() - start
    times, errors = sorted(each for run, _ in runs for each in run), sum(errors for _, errors in runs)
    print(
        f"| {name} | {clients} | {len(times):,} | {errors} | {median(times) * 1000:.1f} "
        f"| {times[len(times) * 99 // 100] * 1000:.1f} | {len(times) / elapsed:,.1f} |",
        flush=True,
    )
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=30, help="for the many clients; the other rows take a sixth")
    options = parser.parse_args()
    ads = list(read_records(next(options.data.glob("unseen.jsonl*"))))
    # An ad in a third language is rightly refused, and would count as an error.
    texts = [ad.text for ad in Analyzer().pipe(ads[:: max(len(ads) // 2000, 1)]) if not ad.error]
    singles = [json.dumps({"text": text}).encode() for text in texts]
    batches = [json.dumps({"ads": texts[start : start + 100]}).encode() for start in range(0, len(texts) - 99, 100)]
    short = options.seconds / 6

    with server() as port:
        client(port, "/analyze", [b'{"text": "We are looking for a nurse."}'], 200, 0)  # waits for the start
        print("| request | clients | requests | errors | median ms | 99th percentile ms | requests a second |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        errors = [
            measure("one ad", port, "/analyze", singles, short),
            measure("one ad", port, "/analyze", singles, options.seconds, options.clients),
            measure("100 ads", port, "/analyze/batch", batches, short),
            measure("malformed (422)", port, "/analyze", [b'{"text": '], short / 5, status=422),
            measure("25 MB (413)", port, "/analyze", [b" " * 25_000_000], short / 5, status=413),
        ]
    sys.exit(any(errors))


if __name__ == "__main__":
    main()
