"""The fast tagger on SkillSpan, in SkillSpan's own convention.

python benchmarks/skillspan.py DATA [--split dev] [--from DIR]

One flat model for each of the two layers goes on from the bundled tagger with the training split. The figure is strict
F1 over the spans of both layers.
"""

import argparse
import tempfile
from pathlib import Path

from msgspec.structs import replace

from jobsift import Analyzer
from jobsift.files import read_records
from jobsift.tagger.card import BUNDLED
from jobsift.training.tagger.train import train_tagger


def layer(ads, kind):
    return [replace(ad, skills=[span for span in ad.skills if span.kind == kind]) for ad in ads]


def spans(ads):
    return {(ad.id, span.kind, span.start, span.end) for ad in ads for span in ad.skills}


def f1(gold, found):
    return 200 * len(gold & found) / (len(gold) + len(found))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--from", dest="base", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    train, scored = (
        list(read_records(arguments.data / f"skillspan/{name}.jsonl.xz", check=False))
        for name in ("train", arguments.split)
    )
    found = set()
    for kind in "skill", "knowledge":
        with tempfile.TemporaryDirectory() as folder:
            train_tagger(layer(train, kind), Path(folder), base=arguments.base, replace_kinds=True)
            found |= (here := spans(Analyzer(folder, language="en").pipe(scored)))
        print(f"{kind}: {f1(spans(layer(scored, kind)), here):.1f}")
    print(f"pooled: {f1(spans(scored), found):.1f}")


if __name__ == "__main__":
    main()
