"""What 50 corrected ads of an unknown source gain there, and what they change elsewhere.

python benchmarks/adaptation.py DATA [--source nhs_jobs]

A small tagger is trained without the source, in a few minutes, and kept in build/. It then goes on with 50 of the
source's labelled training ads. It is scored on the source's other labelled ads, which neither model saw, and on the
other sources' test ads. With --split dev, other ads take the place of both, for choosing settings.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from jobsift import Analyzer
from jobsift.files import read_records
from jobsift.metrics import score
from jobsift.training.tagger.train import train_tagger

CORRECTED = 50


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--source", default="nhs_jobs")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()

    def divided(name):
        ads = list(read_records(arguments.data / f"{name}.jsonl.xz"))
        return ([ad for ad in ads if (ad.meta["source"] == arguments.source) == own] for own in (True, False))

    own, others = divided("labelled/train")
    base = Path(f"build/without-{arguments.source}")
    if not base.exists():
        _, predicted = divided("machine-labelled")
        train_tagger(others + predicted[::3], base, passes=2)
    random.Random(0).shuffle(own)
    there, elsewhere = divided(f"labelled/{arguments.split}")
    there += own[CORRECTED + (arguments.split == "dev") :: 2]
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        train_tagger(own[:CORRECTED], Path(folder), base=base)
        print(f"Training on {CORRECTED} ads took {time.process_time() - started:.0f} CPU seconds.\n")
        models = Analyzer(base), Analyzer(folder)
    print("| scored on | ads | sections_f before | after | skills_strict before | after |\n|---|--:|--:|--:|--:|--:|")
    for name, gold in (arguments.source, there), ("other sources", elsewhere):
        scores = [score(gold, list(model.pipe(gold))) for model in models]
        cells = [f"{each[figure]:.1f}" for figure in ("sections_f", "skills_strict") for each in scores]
        print(f"| {name} | {len(gold)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
