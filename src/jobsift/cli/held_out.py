"""Scoring on held-out ads, for the commands that train a tagger."""

import random
from pathlib import Path
from typing import TYPE_CHECKING

from jobsift.cli.terminal import console
from jobsift.errors import InputError

if TYPE_CHECKING:
    from jobsift.ad import Ad

_FIGURES = ("sections_f", "skills_strict")
_MOST_HELD_OUT = 200


def split(ads: list["Ad"], dev: Path | None, seed: int) -> tuple[list["Ad"], list["Ad"]]:
    """The ads to train on and those to score on: the file `dev`, or else a fifth of the ads."""
    from jobsift.training.tagger.labels import is_labelled, is_predicted, read_training_ads

    if dev:
        if not (gold := list(filter(is_labelled, read_training_ads([dev])))):
            raise InputError(f"--dev must hold labelled records, and {dev} has none")
        return ads, gold
    # Checked ads where there are any: agreeing with a model's labels says little.
    labelled = [ad for ad in ads if is_labelled(ad)]
    pool = [ad for ad in labelled if not is_predicted(ad)] or labelled
    held_out = random.Random(seed).sample(pool, min(len(pool) // 5, _MOST_HELD_OUT))
    texts = {ad.text for ad in held_out}
    return [ad for ad in ads if ad.text not in texts], held_out


def score(model: Path, gold: list["Ad"]) -> dict[str, float]:
    from jobsift.analyzer import Analyzer
    from jobsift.metrics import score as compare

    return compare(gold, list(Analyzer(model).pipe(gold)))


def show(scores: dict[str, dict[str, float]]) -> None:
    from rich.table import Table

    table = Table("held-out ads", *scores, box=None)
    for figure in (name for name in scores["after"] if name in _FIGURES or name.endswith("_overlap")):
        table.add_row(figure, *(f"{column.get(figure, 0):.1f}" for column in scores.values()))
    console().print(table)
