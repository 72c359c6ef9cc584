"""The ads of the experiments, and their tables."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from jobsift.ad import SECTION_LABELS, Ad
from jobsift.files import read_records
from jobsift.training.window.gold import GoldWords

TRAINING_ADS = 300
TYPES = SECTION_LABELS[:4]
OTHER = SECTION_LABELS.index("other")


class Splits(NamedTuple):
    """Models learn from `train`, every choice is made on `dev`, and the tables show `test`."""

    train: GoldWords
    dev: GoldWords
    test: GoldWords


def read_split(data: Path, name: str, language: str, limit: int | None = None) -> GoldWords:
    ads = (ad for ad in read_records(data / "labelled" / f"{name}.jsonl.xz") if ad.language == language)
    kept = [Ad(language=language, text=ad.text, sections=ad.sections, meta=ad.meta) for ad in islice(ads, limit)]
    return GoldWords(kept, language, SECTION_LABELS)


def read_splits(data: Path, language: str) -> Splits:
    return Splits(*(read_split(data, name, language, TRAINING_ADS) for name in Splits._fields))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.1f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
