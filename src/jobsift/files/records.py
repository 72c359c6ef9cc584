"""Files of jobsift records: results and labelled ads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from os import PathLike
from pathlib import Path

from jobsift.ad import FACT_KINDS, SECTION_LABELS, SKILL_KINDS, Ad, Fact, Section, Skill
from jobsift.errors import InputError
from jobsift.files.columns import is_result
from jobsift.files.entries import Entry, Record, parse_line, until_failure
from jobsift.files.formats import FORMATS, binary_format, suffix_of
from jobsift.files.json_files import read_json
from jobsift.files.sources import Source
from jobsift.files.streams import open_content
from jobsift.files.tables import read_parquet


def read_records(path: str | PathLike[str], *, own_kinds: bool = False, check: bool = True) -> Iterator[Ad]:
    """Stream the records of a JSON Lines or Parquet file. The first bad one raises an error with its file and line.

    Args:
        own_kinds: Allow section labels and kinds of span that jobsift does not have.
        check: Refuse labels that overlap or lie outside the text.
    """
    for entry in until_failure(_entries(path)):
        try:
            record = entry.record()
            if isinstance(record.get("meta"), str):  # as in Parquet
                record["meta"] = parse_line(record["meta"])
            if "text" not in record and "sections" not in record and "skills" not in record:
                raise InputError(f"not a jobsift record: it has no text, only {', '.join(islice(record, 10))}")
            ad = Ad.from_dict(record)
            if check:
                check_labels(ad, own_kinds)
        except InputError as error:
            raise InputError(f"{', '.join(filter(None, (str(path), entry.place)))}: {error}") from None
        yield ad


def check_labels(ad: Ad, own_kinds: bool = False) -> None:
    """Raise an error for the first label that a model could not learn from or be scored on."""
    if not own_kinds:
        _check_names("a section's label", [section.label for section in ad.sections or ()], SECTION_LABELS)
        _check_names("a skill's kind", [skill.kind for skill in ad.skills or ()], SKILL_KINDS)
        _check_names("a fact's kind", [fact.kind for fact in ad.facts or ()], FACT_KINDS)
    labels: list[Section | Skill | Fact] = [*(ad.sections or ()), *ad.spans]
    for label in labels:
        if not 0 <= label.start < label.end <= (label.end if ad.text is None else len(ad.text)):
            raise InputError(f"{_describe(label)} is empty or outside the text of {len(ad.text or ''):,} characters")
    for span in ad.spans if ad.text else ():
        if span.text != (there := (ad.text or "")[span.start : span.end]):
            raise InputError(
                f"{_describe(span)} does not match the text there, {there[:40]!r}; "
                "offsets count code points, and the end is exclusive"
            )
    # Kinds of the user's own are layers that may nest in each other, as SkillSpan's do.
    layers: dict[str | None, list[Skill | Fact]] = {}
    for span in ad.spans:
        layers.setdefault(None if span.kind in SKILL_KINDS + FACT_KINDS else span.kind, []).append(span)
    _check_apart(ad.sections or [])
    for layer in layers.values():
        _check_apart(layer)


def holds_results(path: str | PathLike[str]) -> bool:
    """Whether a file has sections, skills or facts, as against raw ads."""
    if FORMATS.get(suffix_of(str(path)), "jsonl") not in ("json", "jsonl", "parquet") or not Path(path).is_file():
        return False
    return any(map(is_result, _first_records(path)))


def is_output(path: Path) -> bool:
    """Whether `analyze` wrote this file, so that another run may replace it."""
    if FORMATS.get(suffix_of(path.name)) == "csv":
        with open_content(Source(str(path), path)) as content:
            return content.head.replace(b";", b",").startswith(b"\xef\xbb\xbfid,model,language,")
    return any(is_result(record) and record.get("model") for record in _first_records(path))


def _first_records(path: str | PathLike[str]) -> list[Record]:
    records = []
    for entry in islice(until_failure(_entries(path)), 20):
        with suppress(InputError):
            records.append(entry.record())
    return records


def _entries(path: str | PathLike[str]) -> Iterator[Entry]:
    kind = FORMATS.get(suffix_of(str(path)), "jsonl")
    with open_content(Source(str(path), Path(path))) as content:
        if binary_format(str(path), content.head) == "parquet":
            yield from read_parquet(content)
        elif kind in ("json", "jsonl", "text"):
            yield from read_json(content, None, lines=kind != "json")
        else:
            raise InputError(f"records must be JSON Lines or Parquet, got {kind}")


def _check_names(what: str, found: list[str], allowed: Sequence[str]) -> None:
    for name in found:
        if name not in allowed:
            raise InputError(f"{what} must be one of {', '.join(allowed)}, got {name!r}")


def _check_apart(labels: Sequence[Section | Skill | Fact]) -> None:
    for first, second in pairwise(sorted(labels, key=lambda label: label.start)):
        if second.start < first.end:
            raise InputError(f"{_describe(first)} overlaps {_describe(second)}")


def _describe(label: Section | Skill | Fact) -> str:
    name = f"{label.label} section" if isinstance(label, Section) else f"{label.kind} span"
    return f"the {name} at {label.start}-{label.end} ({label.text[:40]!r})"
