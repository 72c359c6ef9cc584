"""Times --skills syntax against its baseline on one core: python benchmarks/skills/speed.py DATA"""

import argparse
import random
import sys
import time
from pathlib import Path

from jobsift import Analyzer
from jobsift.files import read_records

METHODS = ("confidence", "syntax")
WARM_UP = 100


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--ads", type=int, default=1000)
    arguments.add_argument("--repeats", type=int, default=3)
    options = arguments.parse_args()
    texts = [ad.text for ad in read_records(options.data / "unseen.jsonl.xz", check=False)]
    texts = random.Random(0).sample(texts, WARM_UP + options.ads)

    seconds: dict[str, list[float]] = {method: [] for method in METHODS}
    for method in METHODS * options.repeats:
        analyzer = Analyzer(skills=method)
        list(analyzer.pipe(texts[:WARM_UP]))
        started = time.process_time()
        for _ in analyzer.pipe(texts[WARM_UP:]):
            pass
        seconds[method].append(time.process_time() - started)

    print("| --skills | ads a CPU second | time, against the baseline |\n|---|---|---|")
    for method, times in seconds.items():
        print(f"| {method} | {options.ads / min(times):,.0f} | {min(times) / min(seconds['confidence']):.1%} |")
    print(f"\nspaCy imported: {'spacy' in sys.modules}")


if __name__ == "__main__":
    main()
