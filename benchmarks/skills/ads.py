"""The ads of the skill experiments."""

import random
from pathlib import Path

from jobsift.ad import Ad
from jobsift.files import read_records

LANGUAGES = ("de", "en")
UNLABELLED_ADS = 10_000


def read_labelled(data: Path, name: str, language: str) -> list[Ad]:
    return [ad for ad in read_records(data / f"{name}.jsonl.xz", check=False) if ad.language == language]


def read_unlabelled(data: Path, count: int = UNLABELLED_ADS) -> dict[str, list[Ad]]:
    """A fixed sample for each language. Of the teacher's labels, only the sections are kept."""
    ads: dict[str, list[Ad]] = {language: [] for language in LANGUAGES}
    for ad in read_records(data / "machine-labelled.jsonl.xz", check=False):
        ads[ad.language].append(Ad(language=ad.language, text=ad.text, sections=ad.sections))
    for some in ads.values():
        random.Random(0).shuffle(some)
    return {language: some[:count] for language, some in ads.items()}
