"""Time and memory of `jobsift analyze` on a corpus, and on one that is ten times as large.

    python benchmarks/scaling.py DATA [--small 25000] [--large 250000] [--format jsonl]

The ads of DATA/machine-labelled are repeated. In each round their long words get another ending, so that new words
keep coming, as they do in a real corpus. The full size needs about 4 GB in the temporary folder.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from processes import JOBSIFT, measure, read_texts, write_json_lines

LONG_WORD = re.compile(r"\b[^\W\d_]{14,}")
TIME_ALLOWANCE, MEMORY_ALLOWANCE = 1.1, 1.2


def endless(texts: list[str]) -> Iterator[str]:
    yield from texts
    for turn in count():
        ending = ascii_lowercase[turn % 26] * (turn // 26 + 1)
        yield from (LONG_WORD.sub(rf"\g<0>{ending}", text) for text in texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--small", type=int, default=25_000)
    parser.add_argument("--large", type=int, default=250_000)
    parser.add_argument("--format", default="jsonl", choices=["jsonl", "parquet", "csv"], help="that of the output")
    options = parser.parse_args()
    texts = read_texts(options.data, "machine-labelled")

    print("| ads | seconds | ads a second | largest process, MB | all processes, MB |\n|--:|--:|--:|--:|--:|")
    costs = []
    for size in (options.small, options.large):
        with TemporaryDirectory() as folder:
            write_json_lines(source := Path(folder, "ads.jsonl"), islice(endless(texts), size))
            costs.append(cost := measure(*JOBSIFT, "analyze", source, "-o", Path(folder, f"out.{options.format}")))
        print(
            f"| {size:,} | {cost.seconds:.1f} | {size / cost.seconds:,.0f} "
            f"| {cost.largest_mb:.0f} | {cost.total_mb:.0f} |",
            flush=True,
        )
    small, large = costs
    ads, seconds = options.large / options.small, large.seconds / small.seconds
    largest, total = large.largest_mb / small.largest_mb, large.total_mb / small.total_mb
    print(f"| × {ads:.1f} | × {seconds:.2f} | | × {largest:.2f} | × {total:.2f} |")
    if seconds > TIME_ALLOWANCE * ads or max(largest, total) > MEMORY_ALLOWANCE:
        sys.exit("time or memory grows faster than it should")


if __name__ == "__main__":
    main()
