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

from msgspec.structs import replace

from jobsift.ad import Ad
from jobsift.files import Writer, read_records
from jobsift.training.tagger.labels import is_free

OWN = Path(__file__).parent.parent / "data"
COPIES = 3
JOINED = 400
CUES = {
    "de": (
        "Anforderungen",
        "(?<!nicht )(zwingend|erforderlich|Voraussetzung|vorausgesetzt|Muss)",
        "Vorteil|wünschenswert|Plus",
    ),
    "en": ("Requirements", "(?<!not )(required|essential|a must|mandatory)", "a plus|preferred|desirable|advantage"),
}
# Scales the odds of a teacher's span that the second labeller left out, as it does up to 30% of the right ones.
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


def clauses(ads, cue, optional):
    """The short list items with this cue in which every skill is required, or every one optional."""
    for ad in ads:
        for item in re.finditer(r"(?m)(?<=^[-*•] )\w.{8,70}?(?=[.,;]? *$)", ad.text):
            skills = [skill for skill in ad.skills if item.start() <= skill.start and skill.end <= item.end()]
            if skills and re.search(cue, item[0]) and all(skill.optional == optional for skill in skills):
                yield item[0], [moved(skill, -item.start()) for skill in skills]


def moved(span, by):
    return replace(span, start=span.start + by, end=span.end + by, confidence=None)


def two_clauses(ads, language, chance):
    """A demand and a wish in one line, which real ads seldom have: the wish must not reach back."""
    ads = [ad for ad in ads if ad.language == language and ad.sections]  # SkillSpan has none, and other kinds
    heading, demand, wish = CUES[language]
    demands, wishes = list(clauses(ads, demand, False)), list(clauses(ads, wish, True))
    for _ in range(JOINED):
        (first, required), (second, optional) = chance.choice(demands), chance.choice(wishes)
        lead = f"{heading}\n- "
        start = f"{lead}{first}{chance.choice(',,;')} "
        skills = [moved(skill, len(lead)) for skill in required] + [moved(skill, len(start)) for skill in optional]
        yield Ad(text=start + second + chance.choice(["", "."]), language=language, skills=skills)


def mend(ad):
    """The teacher's confidence is near 0 for many right spans with signs in them, such as "C++" and "$53,340"."""
    for span in ad.spans:
        if span.confidence is not None:
            is_artefact = span.kind == "salary" or (span.confidence < 0.2 and re.search(r"[^\w\s]", span.text))
            span.confidence = max(span.confidence, 0.9) if is_artefact else span.confidence


def combined(again, first):
    """The project's labels, and with lower odds the teacher's spans where it marked nothing."""
    # The second labeller takes "erste Erfahrung" for a length of experience, which it is not.
    again.facts = again.facts and [f for f in again.facts if f.kind != "experience" or not is_free(f, first.spans)]
    marked = again.spans
    for part in "skills", "facts":
        for span in getattr(first, part) or ():
            if span.confidence is not None and is_free(span, marked):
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
    names = "labelled/train", "skillspan/train", "machine-labelled"
    real = [ad for name in names for ad in read_records(data / f"{name}.jsonl.xz", check=False)]
    for language in CUES:
        yield from two_clauses(real, language, chance)
    for ad in real:
        mend(ad)
        yield combined(Ad.from_dict(again[ad.id] | {"text": ad.text}), ad) if ad.id in again else ad


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    Writer(Path(sys.argv[2])).write(ads(Path(sys.argv[1])))
