"""Write the record file that the bundled tagger is trained on.

python benchmarks/training_data.py DATA OUT.jsonl
"""

import json
import random
import re
import sys
from pathlib import Path

from jobsift.ad import Ad
from jobsift.files import Writer, read_records

OWN = Path(__file__).parent.parent / "data"
COPIES = 3


def with_other_tools(ad, tools, chance):
    """The same sentences about other tools, so that the wording is learned and not the names."""
    ad = Ad.from_dict(ad.to_dict())
    for skill in reversed(ad.skills):
        if skill.kind == "tool":
            skill.text, end = chance.choice(tools), skill.end
            ad.text = ad.text[: skill.start] + skill.text + ad.text[end:]
            shift = skill.start + len(skill.text) - end
            for label in *ad.sections, *ad.spans:
                label.start += shift * (label.start >= end)
                label.end += shift * (label.end >= end)
    return ad


def mended(ad):
    """The teacher's confidence is near 0 for many right spans with signs in them, such as "C++" and "$53,340"."""
    for span in ad.spans:
        if span.confidence is not None:
            is_artefact = span.kind == "salary" or (span.confidence < 0.2 and re.search(r"[^\w\s]", span.text))
            span.confidence = max(span.confidence, 0.9) if is_artefact else span.confidence
    return ad


def ads(data):
    """Where the project labelled an ad again, its labels take the place of the source's."""
    lines = (OWN / "relabelled.jsonl").read_text(encoding="utf-8").splitlines()
    again = {record["id"]: record for record in map(json.loads, lines)}
    yield from (written := list(read_records(OWN / "written.jsonl")))
    tools = sorted({skill.text for ad in written for skill in ad.skills if skill.kind == "tool"})
    chance = random.Random(0)
    yield from (with_other_tools(ad, tools, chance) for ad in written * COPIES)
    for name in "labelled/train", "skillspan/train", "machine-labelled":
        for ad in read_records(data / f"{name}.jsonl.xz", check=False):
            yield Ad.from_dict(again[ad.id] | {"text": ad.text}) if ad.id in again else mended(ad)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    Writer(Path(sys.argv[2])).write(ads(Path(sys.argv[1])))
