"""Break `jobsift analyze` off at random moments, resume it, and compare the output with that of an unbroken run.

    python benchmarks/resuming.py DATA [--ads 6000] [--rounds 10] [--seed 0]

Each round starts afresh, and in turn kills the main process, all processes, or one worker. It fails if an output
differs, if one exists too early, or if a worker outlives its parent.
"""

import argparse
import filecmp
import random
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from processes import JOBSIFT, read_texts, write_json_lines

VICTIMS = {
    "main process": lambda parent, workers: [parent],
    "all processes": lambda parent, workers: [parent, *workers],
    "one worker": lambda parent, workers: workers[:1],
}


def break_off(command: list[str], spool: Path, size: float, victims: str) -> tuple[int, int]:
    """Kill some processes once the spool has this size. Returns the exit code, and how many workers were left."""
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as parent:
        while parent.poll() is None and not (spool.exists() and spool.stat().st_size >= size):
            time.sleep(0.01)
        time.sleep(random.uniform(0, 0.1))  # not always just after a write
        workers = []
        with suppress(psutil.NoSuchProcess):
            workers = parent.children()
            for victim in VICTIMS[victims](parent, workers):
                victim.kill()
        code = parent.wait()
    return code, sum(map(is_running, psutil.wait_procs(workers, timeout=2)[1]))


def is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ads", type=int, default=6000)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random.seed(options.seed)
    faults = 0
    with TemporaryDirectory() as folder:
        source, whole, output = (Path(folder, name) for name in ("ads.jsonl", "whole.jsonl", "out.jsonl"))
        write_json_lines(source, islice(cycle(read_texts(options.data, "unseen")), options.ads))
        subprocess.run([*JOBSIFT, "analyze", source, "-o", whole], check=True, stderr=subprocess.DEVNULL)
        command = [*JOBSIFT, "analyze", str(source), "-o", str(output), "--jobs", "2"]
        print("| killed | at | exit code | workers left | then | same output |\n|---|--:|--:|--:|---|---|")
        for victims in islice(cycle(VICTIMS), options.rounds):
            output.unlink(missing_ok=True)
            share = random.uniform(0, 0.9)
            code, left = break_off(command, Path(f"{output}.partial", "spool"), share * whole.stat().st_size, victims)
            then = "ran on"
            if not output.exists():
                log = subprocess.run(command, check=True, stderr=subprocess.PIPE, encoding="utf-8").stderr
                then = next((line for line in log.splitlines() if line.startswith("Resuming")), "started afresh")
            same = filecmp.cmp(output, whole, shallow=False)
            faults += left or not same
            print(f"| {victims} | {share:.0%} | {code} | {left} | {then} | {'yes' if same else 'NO'} |", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
