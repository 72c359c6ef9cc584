"""From labelled ads to a model folder."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from jobsift.ad import SECTION_LABELS, Ad
from jobsift.errors import InputError
from jobsift.files import replacing
from jobsift.training.window.fit import in_parts, learn_classifier, learn_phrases
from jobsift.training.window.gold import GoldWords
from jobsift.training.window.search import search
from jobsift.window.model import model_files
from jobsift.window.segmenter import Segmenter

MIN_ADS = 5
MAX_DEV_ADS = 300
MAX_LABELS = 50


class Trained(NamedTuple):
    segmenter: Segmenter
    ads: int
    dev_ads: int
    dev_f: float  # a little too kind, since the settings were chosen on these ads


def train_window(ads: Iterable[Ad], dev: Iterable[Ad] = (), language: str | None = None) -> dict[str, Trained]:
    """A segmenter for each language of the ads that have sections. `language` is for those that state none.

    Settings are chosen on `dev`. For a language without dev ads, a fifth of its ads is held out for that, and joins
    the rest for the final fit.
    """
    groups, dev_groups = _by_language(ads, language), _by_language(dev, language)
    if not groups:
        raise InputError("no training ad has both text and sections")
    for code, group in groups.items():
        if len(group) < MIN_ADS:
            raise InputError(
                f"training needs {MIN_ADS} or more ads with sections a language, got {len(group)} in {code!r}"
            )
    return {code: _train(group, dev_groups.get(code, []), code) for code, group in sorted(groups.items())}


def save_window(trained: Mapping[str, Trained], folder: str | PathLike[str]) -> None:
    """Write the model's two files. Those of an earlier model are replaced only once both are complete."""
    with ExitStack() as stack:
        for name, content in model_files({code: result.segmenter for code, result in trained.items()}).items():
            stack.enter_context(replacing(Path(folder, name))).write_bytes(content)


def _by_language(ads: Iterable[Ad], default: str | None) -> dict[str, list[Ad]]:
    groups = defaultdict(list)
    for ad in ads:
        if ad.text and ad.sections:
            if not (language := ad.language or default):
                raise InputError(f"the ad {ad.id or ad.text[:40]!r} states no language: name one (--language)")
            groups[language].append(Ad(text=ad.text, sections=ad.sections, meta=ad.meta))
    return groups


def _train(ads: Sequence[Ad], dev: Sequence[Ad], language: str) -> Trained:
    shuffled = random.Random(0).sample(dev or ads, len(dev or ads))
    held_out = shuffled[: MAX_DEV_ADS if dev else min(len(ads) // 5, MAX_DEV_ADS)]
    fitted = ads if dev else shuffled[len(held_out) :]
    labels = _labels([*ads, *held_out])

    classifier = learn_classifier(in_parts(fitted, language, labels), labels)
    phrases = learn_phrases(in_parts(fitted, language, labels))
    settings, dev_f = search(classifier, phrases, GoldWords(held_out, language, labels))
    if not dev:
        classifier = learn_classifier(in_parts(ads, language, labels), labels)
        phrases = learn_phrases(in_parts(ads, language, labels))
    return Trained(Segmenter(labels, classifier, phrases, settings), len(ads), len(held_out), dev_f)


def _labels(ads: Sequence[Ad]) -> list[str]:
    used = {section.label for ad in ads for section in ad.sections or ()} | {"other"}
    if len(used) > MAX_LABELS:
        raise InputError(f"a window model takes up to {MAX_LABELS} section labels, got {len(used)}")
    return [*(label for label in SECTION_LABELS if label in used), *sorted(used.difference(SECTION_LABELS))]
