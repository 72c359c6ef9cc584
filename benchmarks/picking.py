"""Does `jobsift pick` find the ads that the model gets wrong? The lower their scores, the better.

python benchmarks/picking.py DATA
"""

import argparse
from pathlib import Path

from jobsift import Analyzer
from jobsift.files import read_records
from jobsift.metrics import score
from jobsift.training.review import least_sure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    gold = {ad.id: ad for ad in read_records(next((parser.parse_args().data / "labelled").glob("test.jsonl*")))}
    analyzer = Analyzer()
    choices = {"all": list(analyzer.pipe(gold.values())), "picked": least_sure(gold.values(), 50, analyzer)}
    print("| test ads | number | sections_f | skills_strict |\n|---|--:|--:|--:|")
    for name, found in choices.items():
        figures = score([gold[ad.id] for ad in found], found)
        print(f"| {name} | {len(found)} | {figures['sections_f']} | {figures['skills_strict']} |")


if __name__ == "__main__":
    main()
