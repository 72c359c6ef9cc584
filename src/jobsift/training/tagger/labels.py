"""Reads training records, and works out from them what a model is to know."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from os import PathLike
from typing import Literal

from jobsift.ad import FACT_KINDS, SECTION_LABELS, SKILL_KINDS, Ad, Fact, Skill
from jobsift.errors import InputError
from jobsift.files.records import read_records
from jobsift.tagger.card import Card
from jobsift.text.language import detect_language
from jobsift.training.tagger.targets import ANY_KIND

PARTS = ("sections", "skills", "facts")


def read_training_ads(paths: Iterable[str | PathLike[str]]) -> list[Ad]:
    """The records that have a text, labelled or not."""
    ads = []
    for path in paths:
        for ad in read_records(path, own_kinds=True):
            for first, second in pairwise(sorted(ad.spans, key=lambda span: span.start)):
                if second.start < first.end:
                    raise InputError(
                        f"{path}, ad {ad.id}: the {first.kind} span at {first.start} overlaps the {second.kind} span "
                        f"at {second.start}. A tagger's spans are flat: train one model for each layer"
                    )
            if ad.language:
                if not (code := re.fullmatch(r"([a-z]{2,3})([-_].*)?", ad.language.lower())):
                    raise InputError(f"{path}, ad {ad.id}: language must be a code such as de, got {ad.language!r}")
                ad.language = code[1]
            if ad.text and not ad.text.isspace():
                ads.append(ad)
    return ads


def is_labelled(ad: Ad) -> bool:
    return any(getattr(ad, part) is not None for part in PARTS)


def is_predicted(ad: Ad) -> bool:
    """A model's spans have a confidence, and checked ones have none."""
    return any(span.confidence is not None for span in ad.spans)


def is_free(span: Skill | Fact, others: Iterable[Skill | Fact]) -> bool:
    return all(span.end <= other.start or other.end <= span.start for other in others)


def describe(ads: Sequence[Ad], name: str, encoder: Literal["hashed", "transformer"], base: Card | None = None) -> Card:
    """The languages, section labels and kinds of a model trained on these ads, from nothing or from a base model."""
    labelled = [ad for ad in ads if is_labelled(ad)]
    known = base or Card(name="", encoder=encoder, languages=[], sections=[], skill_kinds=[], fact_kinds=[])
    card = Card(
        name=name,
        encoder=encoder,
        languages=sorted({*known.languages, *(ad.language or detect_language(ad.text or "") for ad in labelled)}),
        sections=_merged(known.sections, {s.label for ad in labelled for s in ad.sections or ()}, SECTION_LABELS),
        skill_kinds=_merged(known.skill_kinds, {s.kind for ad in labelled for s in ad.skills or ()}, SKILL_KINDS),
        fact_kinds=_merged(known.fact_kinds, {f.kind for ad in labelled for f in ad.facts or ()}, FACT_KINDS),
    )
    if not (card.sections or card.skill_kinds or card.fact_kinds):
        raise InputError("there is nothing to learn: no record has a text with sections, skills or facts")
    if both := set(card.skill_kinds) & set(card.fact_kinds):
        raise InputError(f"a kind must be either a skill or a fact, got {', '.join(sorted(both))} as both")
    return card


def _merged(known: list[str], found: set[str], usual: Sequence[str]) -> list[str]:
    labels = {*known, *found} - {ANY_KIND}
    return [label for label in usual if label in labels] + sorted(labels - set(usual))
