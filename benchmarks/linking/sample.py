"""Draws links, titles or values from labelled ads to be judged, as tab-separated lines with an empty `right` column.

python benchmarks/linking/sample.py DATA links|titles|values [--split dev] [--seed N] > sample.tsv

links: 200 random linked mentions a language. titles: 200 ads a language, from the labelled split and then, since it
has fewer, from the unseen ones, which the seed picks. values: every salary and experience span, with its value.
"""

import argparse
import csv
import random
import sys
from pathlib import Path

import msgspec

from jobsift.files import read_records
from jobsift.meaning import Interpreter

SIZE = 200
REACH = 50  # characters of context


def context(ad, span):
    return f"{ad.text[max(span.start - REACH, 0) : span.start]}[[{span.text}]]{ad.text[span.end : span.end + REACH]}"


def links(ads):
    linked = [(ad, skill) for ad in ads for skill in ad.skills if skill.uri]
    for ad, skill in random.sample(linked, min(SIZE, len(linked))):
        yield {"mention": skill.text, "label": skill.label, "group": skill.group, "context": context(ad, skill)}


def titles(ads):
    for ad in [ad for ad in ads if ad.meta.get("title")][:SIZE]:
        label, isco = (ad.occupation.label, ad.occupation.isco) if ad.occupation else ("", "")
        yield {"title": ad.meta["title"], "occupation": label, "isco": isco, "text": ad.text[:300]}


def values(ads):
    for ad in ads:
        for fact in ad.facts:
            if fact.kind in ("salary", "experience"):
                stated = msgspec.to_builtins(fact.value) or {}
                yield {"context": context(ad, fact), "value": {k: v for k, v in stated.items() if v is not None}}


def main():
    samplers = {"links": links, "titles": titles, "values": values}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=samplers)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    random.seed(given.seed)
    ads = list(read_records(given.data / "labelled" / f"{given.split}.jsonl.xz"))
    if given.what == "titles" and given.split == "test":
        unseen = list(read_records(given.data / "unseen.jsonl.xz"))
        ads += random.sample(unseen, len(unseen))
    Interpreter(given.data / "esco")(ads)
    sample = samplers[given.what]
    rows = [{"language": one, **row} for one in ("de", "en") for row in sample([a for a in ads if a.language == one])]
    sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.DictWriter(sys.stdout, ["right", *rows[0]], delimiter="\t", lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: " ".join(str(value).split()) for key, value in row.items()} for row in rows)


if __name__ == "__main__":
    main()
