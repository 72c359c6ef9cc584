"""What values and a full ESCO cost, in CPU time on one core, on ads whose phrases have not been seen.

python benchmarks/linking/speed.py DATA [ADS]
"""

import sys
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from jobsift import Analyzer, meaning
from jobsift.files import read_records
from jobsift.meaning.taxonomy import Taxonomy


def run(data, count, taxonomy):
    """Seconds to load, milliseconds an ad in all and for its values, and the number of ads."""
    ads = list(islice(read_records(data / "unseen.jsonl.xz"), count))
    in_values, read_values = [], meaning.read_values

    def timed(ad):
        before = time.process_time()
        read_values(ad)
        in_values.append(time.process_time() - before)

    meaning.read_values = timed
    start = time.process_time()
    analyzer = Analyzer(taxonomy=taxonomy)
    loaded = time.process_time()
    deque(analyzer.pipe(ads), 0)
    each = (time.process_time() - loaded) * 1000 / len(ads)
    return loaded - start, each, sum(in_values) * 1000 / len(ads), len(ads)


def main(data, count="5000"):
    data = Path(data)
    Taxonomy(data / "esco")  # warms the index
    print("| run | load, s | ms an ad | of which values | with loading, against no taxonomy |\n|---|---|---|---|---|")
    totals = []
    for name, taxonomy in {"no taxonomy": None, "ESCO, English and German": data / "esco"}.items():
        # A process each, so that no run finds the other's phrases in a cache.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            load, each, values, ads = pool.submit(run, data, int(count), taxonomy).result()
        totals.append(load + each * ads / 1000)
        print(f"| {name} | {load:.2f} | {each:.2f} | {values:.3f} | {totals[-1] / totals[0]:.2f}x |")


if __name__ == "__main__":
    main(*sys.argv[1:])
