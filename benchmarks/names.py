"""How many mentions fall on a built-in concept, what naming costs, and a sample of mentions to judge.

python benchmarks/names.py DATA coverage [--split unseen|dev|test]
python benchmarks/names.py DATA speed
python benchmarks/names.py DATA sample > mentions.jsonl
"""

import argparse
import json
import random
import time
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import jobsift
from jobsift.ad import SKILL_KINDS, Ad
from jobsift.files.records import read_records
from jobsift.meaning.names import Namer, concepts
from jobsift.meaning.values import read_values

LANGUAGES = ("de", "en")
SAMPLE = 200
CONTEXT = 100


def named(ads: Iterable[Ad]) -> list[Ad]:
    namer = Namer()
    ads = list(ads)
    for ad in ads:
        namer(ad)
    return ads


def coverage(data: Path, split: str) -> None:
    """Unseen ads are tagged by the bundled model. The others keep their labelled spans."""
    if split == "unseen":
        ads = jobsift.Analyzer().pipe(read_records(data / "unseen.jsonl.xz"))
    else:
        ads = named(read_records(data / "labelled" / f"{split}.jsonl.xz"))
    mentions, known = Counter(), Counter()
    for ad in ads:
        for span in ad.spans:
            for row in (span.kind, "all skills") if span.kind in SKILL_KINDS else (span.kind,):
                mentions[row, ad.language] += 1
                known[row, ad.language] += span.concept is not None
    print(f"| {split}: mentions with a concept | {' | '.join(LANGUAGES)} |\n|---|---|---|")
    for row in ("all skills", *SKILL_KINDS, "benefit"):
        keys = [(row, language) for language in LANGUAGES]
        cells = [f"{known[key] / max(mentions[key], 1):.1%} of {mentions[key]:,}" for key in keys]
        print(f"| {row} | {' | '.join(cells)} |")


def speed(data: Path) -> None:
    """CPU time from cold caches, in batches as the analyzer calls it."""
    ads = read_records(data / "machine-labelled.jsonl.xz", check=False)
    batch = list(islice(ads, 50))
    start = time.process_time()
    namer = Namer()
    loading = time.process_time() - start

    spent, count = Counter(), 0
    while batch:
        for step, apply in ("names", namer), ("names", namer.divide_pairs), ("values", read_values):
            start = time.process_time()
            for ad in batch:
                apply(ad)
            spent[step] += time.process_time() - start
        count += len(batch)
        batch = list(islice(ads, 50))
    print(f"| step | CPU time |\n|---|---|\n| loading the vocabulary | {loading * 1000:.0f} ms |")
    for step, seconds in spent.items():
        print(f"| {step}, over {count:,} ads | {seconds / count * 1000:.3f} ms an ad |")


def sample(data: Path, seed: int) -> None:
    """Random skill mentions that have a concept, from the test ads, each in its context."""
    ads = named(read_records(data / "labelled" / "test.jsonl.xz"))
    for language in LANGUAGES:
        mapped = [(ad, skill) for ad in ads if ad.language == language for skill in ad.skills if skill.concept]
        for ad, skill in random.Random(seed).sample(mapped, SAMPLE):
            concept = concepts()[skill.concept]
            before, after = ad.text[max(skill.start - CONTEXT, 0) : skill.start], ad.text[skill.end :][:CONTEXT]
            mention = {"ad": ad.id, "language": language, "text": skill.text, "kind": skill.kind}
            mention |= {"context": f"{before}[[{skill.text}]]{after}"}
            print(json.dumps(mention | {"concept": concept.id, "en": concept.en, "de": concept.de}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("task", choices=["coverage", "speed", "sample"])
    parser.add_argument("--split", choices=["unseen", "dev", "test"], default="unseen")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.task == "coverage":
        coverage(arguments.data, arguments.split)
    elif arguments.task == "speed":
        speed(arguments.data)
    else:
        sample(arguments.data, arguments.seed)


if __name__ == "__main__":
    main()
