"""Reads a JSON export of Label Studio back as labelled records."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from jobsift.ad import FACT_KINDS, SECTION_LABELS, SKILL_KINDS, Ad, Fact, Section, Skill
from jobsift.errors import InputError
from jobsift.files import check_labels
from jobsift.training.review.tasks import OPTIONAL, PARTS, stand_in

# In a region's text, Label Studio writes a line break as a backslash and an n.
_LAYOUT = re.compile(r"\\n|\s")


class _Result(Struct):
    from_name: str = ""
    value: dict[str, Any] = {}


class _Region(Struct):
    start: int
    end: int
    labels: list[str] = []
    text: str | None = None


class _Annotation(Struct):
    result: list[_Result]
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class _Data(Struct):
    text: str
    record: str


class _Task(Struct):
    data: _Data
    id: int | None = None
    annotations: list[_Annotation] = []


@dataclass
class Corrections:
    ads: list[Ad] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # one for each task with bad labels
    unfinished: int = 0  # tasks that were skipped or never submitted
    repeated: int = 0  # tasks with several annotations, of which one was taken


def read_corrections(path: Path, kinds: Collection[str] = ()) -> Corrections:
    """The submitted tasks as records. `kinds` are labels of the user's own."""
    corrections = Corrections()
    for line, raw in _entries(path):
        place = f"{path}, line {line}"
        try:
            task = msgspec.json.decode(raw, type=_Task)
            ad = Ad.from_dict(msgspec.json.decode(task.data.record, type=dict))
        except (msgspec.DecodeError, InputError) as error:
            raise InputError(
                f"{place}: not a task from jobsift pick ({error}). In Label Studio, export as JSON, not JSON-MIN"
            ) from error
        # Predictions are never read: what nobody submitted is the model's guess, and not a correction.
        submitted = [annotation for annotation in task.annotations if not annotation.was_cancelled]
        if not submitted:
            corrections.unfinished += 1
            continue
        corrections.repeated += len(submitted) > 1
        chosen = max(reversed(submitted), key=lambda annotation: (annotation.ground_truth, annotation.updated_at or ""))
        try:
            corrections.ads.append(_corrected(ad, task.data.text, chosen, kinds))
        except (msgspec.ValidationError, InputError) as error:
            corrections.faults.append(f"{place}, task {task.id} (ad {ad.id!r}): {error}")
    if not (corrections.ads or corrections.faults):
        raise InputError(f"{path} has no submitted task: correct and submit them in Label Studio, then export as JSON")
    return corrections


def _entries(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each item of a JSON list, with the line on which it starts."""
    try:
        data = path.read_text(encoding="utf-8-sig").encode()
        items = msgspec.json.decode(data, type=list[msgspec.Raw])
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a JSON export of Label Studio, in UTF-8: {error}") from error
    line, start, end = 1, 0, 0
    for item in map(bytes, items):
        before, start = start, data.index(item, end)
        line, end = line + data.count(b"\n", before, start), start + len(item)
        yield line, item


def _corrected(ad: Ad, shown: str, annotation: _Annotation, kinds: Collection[str]) -> Ad:
    text = ad.text or ""
    if shown != stand_in(text):
        raise InputError("its text was changed after jobsift pick")
    sections: list[Section] = []
    spans: list[Skill | Fact] = []
    for result in annotation.result:
        if result.from_name not in PARTS and "labels" not in result.value:  # a comment box, say
            continue
        region = msgspec.convert(result.value, _Region)
        start, end = _trimmed(region, shown)
        if len(region.labels) != 1:
            raise InputError(f"{_quote(text[start:end])} must have one label, and has {len(region.labels)}")
        label = region.labels[0].removesuffix(OPTIONAL)
        known = [*(SECTION_LABELS if result.from_name == "sections" else SKILL_KINDS + FACT_KINDS), *kinds]
        if label not in known:
            raise InputError(f"{_quote(text[start:end])} has the unknown label {label!r}; name your own with --kind")
        if result.from_name == "sections":
            sections.append(Section(label, start, end))
        else:
            span = Fact if label in FACT_KINDS else Skill
            spans.append(span(start=start, end=end, kind=label, optional=label != region.labels[0]))
    spans.sort(key=lambda span: span.start)
    has_spans = ad.skills is not None or bool(spans)
    corrected = msgspec.structs.replace(
        ad,
        sections=_joined(sections, text) or None,  # every text has a section, so none means not labelled
        skills=[span for span in spans if isinstance(span, Skill)] if has_spans else None,
        facts=[span for span in spans if isinstance(span, Fact)] if has_spans else None,
    )
    check_labels(corrected, own_kinds=bool(kinds))
    corrected.place_spans()
    return corrected


def _trimmed(region: _Region, shown: str) -> tuple[int, int]:
    """The region's offsets, without the spaces that a mouse catches."""
    if not 0 <= region.start < region.end <= len(shown):
        raise InputError(f"the offsets {region.start}-{region.end} are not within its {len(shown)} characters")
    marked = shown[region.start : region.end]
    if region.text is not None and _LAYOUT.sub("", region.text) != _LAYOUT.sub("", marked):
        raise InputError(f"the offsets {region.start}-{region.end} give {_quote(marked)}, not {_quote(region.text)}")
    if marked.isspace():
        raise InputError(f"the region at {region.start}-{region.end} holds only spaces")
    return region.end - len(marked.lstrip()), region.start + len(marked.rstrip())


def _joined(sections: list[Section], text: str) -> list[Section]:
    """In text order, with neighbours of one label made one: adding a region is how people extend a section."""
    joined: list[Section] = []
    for section in sorted(sections, key=lambda section: section.start):
        if joined and joined[-1].label == section.label and not _has_words(text[joined[-1].end : section.start]):
            joined[-1].end = max(joined[-1].end, section.end)
        else:
            joined.append(section)
    borders = [(0, 0), *((section.start, section.end) for section in joined), (len(text), len(text))]
    reached = 0
    for (_, end), (start, _) in pairwise(borders if joined else ()):
        reached = max(reached, end)
        if _has_words(gap := text[reached:start]):
            raise InputError(f"{_quote(gap.strip())} is in no section")
    return joined


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _quote(text: str) -> str:
    return repr(text if len(text) <= 50 else text[:49] + "…")
