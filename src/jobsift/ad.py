"""The record: one format for results, training data and gold labels.

`text[start:end]` is always the span, in code points. A list that is None was not labelled; an empty one means
that nothing is there.
"""

from bisect import bisect_right
from copy import deepcopy
from typing import Any

import msgspec
from msgspec import Struct

from jobsift.errors import InputError

FORMAT = 1
SECTION_LABELS = ("company", "job", "requirements", "offer", "other")
SKILL_KINDS = ("tool", "hard", "soft", "language", "qualification")
FACT_KINDS = ("title", "experience", "salary", "benefit")


class Section(Struct, dict=True):
    """A stretch of an ad. Its text is read from the ad, so that a record does not hold it twice."""

    label: str
    start: int
    end: int

    @property
    def text(self) -> str:
        source: str = self.__dict__.get("source", "")
        return source[self.start : self.end]

    def __reduce__(self) -> tuple[Any, ...]:
        return Section, (self.label, self.start, self.end), self.__dict__

    def __copy__(self) -> "Section":
        return deepcopy(self)


class Skill(Struct, kw_only=True, gc=False):
    """Something the ad asks of the applicant."""

    text: str = ""
    start: int
    end: int
    kind: str
    section: str | None = None
    optional: bool = False
    confidence: float | None = None
    name: str | None = None
    concept: str | None = None
    level: str | None = None
    uri: str | None = None
    label: str | None = None
    group: str | None = None


class Value(Struct, kw_only=True, gc=False):
    """The numbers in a salary or an experience. What the ad does not state is None."""

    min: float | None = None
    max: float | None = None
    currency: str | None = None
    period: str | None = None
    grade: str | None = None
    min_years: float | None = None
    max_years: float | None = None


class Fact(Struct, kw_only=True, gc=False):
    """The title, a length of experience, a salary or a benefit."""

    text: str = ""
    start: int
    end: int
    kind: str
    section: str | None = None
    optional: bool = False
    confidence: float | None = None
    name: str | None = None
    concept: str | None = None
    value: Value | None = None


class Occupation(Struct, kw_only=True, gc=False):
    """The taxonomy's occupation for the ad's title."""

    uri: str
    label: str
    isco: str | None = None
    score: float | None = None


class Ad(Struct, kw_only=True):
    """A job ad, before or after analysis. One that could not be analysed has an `error` and no lists."""

    id: str | None = None
    format: int = FORMAT
    model: str | None = None
    language: str | None = None
    text: str | None = None
    sections: list[Section] | None = None
    skills: list[Skill] | None = None
    facts: list[Fact] | None = None
    occupation: Occupation | None = None
    duplicate_of: str | None = None
    error: str | None = None
    meta: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if self.text:
            self.set_sections(self.sections)
            for span in self.spans:
                span.text = span.text or self.text[span.start : span.end]

    @property
    def spans(self) -> list[Skill | Fact]:
        """The skills, then the facts."""
        return [*(self.skills or ()), *(self.facts or ())]

    def set_sections(self, sections: list[Section] | None) -> None:
        """Take these sections, and let them read their text from this ad."""
        self.sections = sections
        for section in sections or ():
            section.__dict__["source"] = self.text or ""

    def place_spans(self) -> None:
        """Tell each skill and fact which section it begins in."""
        if sections := self.sections:
            starts = [section.start for section in sections[1:]]
            for span in self.spans:
                span.section = sections[bisect_right(starts, span.start)].label

    def section_text(self, label: str) -> str:
        """All the text with this label, one stretch a line."""
        labels = dict.fromkeys([*SECTION_LABELS, *(section.label for section in self.sections or ())])
        if label not in labels:
            raise InputError(f"label must be one of {', '.join(labels)}, got {label!r}")
        return "\n".join(section.text for section in self.sections or () if section.label == label)

    def to_dict(self) -> dict[str, Any]:
        """The record as plain dicts and lists."""
        record: dict[str, Any] = msgspec.to_builtins(self)
        return record

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> "Ad":
        """Read a record. Top-level fields that the format does not know go to `meta`."""
        known = {key: value for key, value in record.items() if key in cls.__struct_fields__ and value is not None}
        if isinstance(known.get("format"), int) and known["format"] > FORMAT:
            raise InputError(f"the record has format {known['format']}, and this jobsift reads up to {FORMAT}: upgrade")
        if isinstance(known.get("id"), int):
            known["id"] = str(known["id"])
        try:
            ad = msgspec.convert(known, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"not a jobsift record: {error}") from error
        ad.meta = {key: value for key, value in record.items() if key not in cls.__struct_fields__} | ad.meta
        return ad
