"""Write the record file that the bundled tagger is trained on.

python benchmarks/training_data.py DATA OUT.jsonl
"""

import json
import lzma
import random
import re
import sys
from bisect import insort
from pathlib import Path

from jobsift.ad import Ad
from jobsift.files import Writer, read_records

OWN = Path(__file__).parent.parent / "data"
COPIES = 3
# The second labeller leaves out about a third of the right spans, and nearly all wrong ones.
LEFT_OUT = 0.35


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


def mend(ad):
    """The teacher's confidence is near 0 for many right spans with signs in them, such as "C++" and "$53,340"."""
    for span in ad.spans:
        if span.confidence is not None:
            is_artefact = span.kind == "salary" or (span.confidence < 0.2 and re.search(r"[^\w\s]", span.text))
            span.confidence = max(span.confidence, 0.9) if is_artefact else span.confidence


def combined(again, first):
    """The project's labels, and with lower odds the teacher's spans where it marked nothing."""
    marked = again.spans
    for part in "skills", "facts":
        for span in getattr(first, part) or ():
            if span.confidence is not None and all(span.end <= s.start or s.end <= span.start for s in marked):
                sure = min(span.confidence, 0.97)
                span.confidence = round(LEFT_OUT * sure / (LEFT_OUT * sure + 1 - sure), 2)
                insort(getattr(again, part), span, key=lambda span: span.start)
    return again


def ads(data):
    lines = lzma.decompress((OWN / "relabelled.jsonl.xz").read_bytes()).splitlines()
    again = {record["id"]: record for record in map(json.loads, lines)}
    yield from (written := list(read_records(OWN / "written.jsonl")))
    tools = sorted({skill.text for ad in written for skill in ad.skills if skill.kind == "tool"})
    chance = random.Random(0)
    yield from (with_other_tools(ad, tools, chance) for ad in written * COPIES)
    for name in "labelled/train", "skillspan/train", "machine-labelled":
        for ad in read_records(data / f"{name}.jsonl.xz", check=False):
            mend(ad)
            yield combined(Ad.from_dict(again[ad.id] | {"text": ad.text}), ad) if ad.id in again else ad


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    Writer(Path(sys.argv[2])).write(ads(Path(sys.argv[1])))
