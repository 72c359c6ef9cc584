"""Writes analysed ads as pre-labelled Label Studio tasks, with the labelling config that fits them."""

import re
from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec.structs import replace

from jobsift.ad import FACT_KINDS, SECTION_LABELS, SKILL_KINDS, Ad, Fact, Skill
from jobsift.files import encode_json, replacing

Part = Literal["sections", "skills"]

PARTS: tuple[Part, ...] = ("sections", "skills")
# A label of its own shows in the text, where a checkbox on the region would stay hidden until it is selected.
OPTIONAL = " (optional)"

_MAY_BE_OPTIONAL = (*SKILL_KINDS, "experience")
_HEADINGS = {"sections": "Sections", "skills": "Skills and facts"}
_COLOURS = ("#cc79a7", "#0072b2", "#d55e00", "#009e73", "#7d8793", "#e69f00", "#56b4e9", "#8468d9", "#8a9a12")


def write_tasks(ads: Sequence[Ad], path: Path, only: Part | None = None) -> Path:
    """Write the tasks to `path`, and their labelling config beside it. Returns the config's path."""
    parts = (only,) if only else PARTS
    config = path.with_name(f"{path.stem}-config.xml")
    with replacing(path) as tasks_file, replacing(config) as config_file:
        tasks_file.write_bytes(b"[\n" + b",\n".join(encode_json(_task(ad, parts)) for ad in ads) + b"\n]\n")
        config_file.write_text(_config(ads, parts), encoding="utf-8")
    return config


def stand_in(text: str) -> str:
    """The text for display, character for character, without those that a browser counts differently.

    Some versions of Label Studio count an emoji as two, and HTML drops a carriage return and control characters.
    """
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    return re.sub("[\ud800-\udfff\U00010000-\U0010ffff]", "•", re.sub("[\0-\x08\x0b-\x1f\x7f]", " ", text))


def _task(ad: Ad, parts: Sequence[Part]) -> dict[str, Any]:
    shown = stand_in(ad.text or "")
    regions = {
        "sections": [(section.label, section.start, section.end) for section in ad.sections or ()],
        "skills": [(_label(span), span.start, span.end) for span in ad.spans],
    }
    results = [
        {
            "id": f"{part}-{number}",
            "from_name": part,
            "to_name": f"{part}_text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": shown[start:end], "labels": [label]},
        }
        for part in parts
        for number, (label, start, end) in enumerate(regions[part])
    ]
    # The ad travels inside its task. An empty list is a part to be corrected, and None one that stays unlabelled.
    blank = Ad(id=ad.id, language=ad.language, text=ad.text, meta=ad.meta)
    if "sections" in parts:
        blank = replace(blank, sections=[])
    if "skills" in parts:
        blank = replace(blank, skills=[], facts=[])
    return {
        "data": {"text": shown, "ad": stand_in(ad.id or ""), "record": encode_json(blank).decode()},
        "predictions": [{"model_version": ad.model, "result": results}],
    }


def _label(span: Skill | Fact) -> str:
    return span.kind + OPTIONAL * span.optional


def _config(ads: Sequence[Ad], parts: Sequence[Part]) -> str:
    labels = {
        "sections": [*SECTION_LABELS, *(section.label for ad in ads for section in ad.sections or ())],
        "skills": [
            *SKILL_KINDS,
            *FACT_KINDS,
            *(kind + OPTIONAL for kind in _MAY_BE_OPTIONAL),
            *(_label(span) for ad in ads for span in ad.spans),
        ],
    }
    # The text stands twice, since regions inside regions are hard to select.
    root = Element("View", style="display: flex; gap: 1.5em")
    SubElement(root, "Style").text = ".htx-text { white-space: pre-wrap; }"
    for part in parts:
        _add_pane(root, part, dict.fromkeys(labels[part]))
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _add_pane(root: Element, part: Part, labels: Iterable[str]) -> None:
    pane = SubElement(root, "View", style="flex: 1; min-width: 0")
    SubElement(pane, "Header", value=_HEADINGS[part])
    control = SubElement(pane, "Labels", name=part, toName=f"{part}_text")
    colours: dict[str, str] = {}
    for label, colour in zip(labels, cycle(_COLOURS)):
        SubElement(control, "Label", value=label, background=colours.setdefault(label.removesuffix(OPTIONAL), colour))
    window = SubElement(pane, "View", style="max-height: 65vh; overflow-y: auto")
    SubElement(window, "Text", name=f"{part}_text", value="$text", showLabels="true")
