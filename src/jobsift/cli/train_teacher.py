"""`jobsift train-teacher`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jobsift.cli import held_out
from jobsift.cli.app import app
from jobsift.cli.terminal import say
from jobsift.errors import needs_extra


@app.command()
def train_teacher(
    files: Annotated[list[Path], Argument(help="Records with sections, skills or facts.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write the teacher to.")],
    encoder: Annotated[
        str, Option(metavar="NAME|DIR", help="A pretrained encoder, from the Hugging Face hub or a folder.")
    ] = "FacebookAI/xlm-roberta-base",
    dev: Annotated[
        Path | None, Option(metavar="FILE", help="Records to score on, in place of holding out a fifth.")
    ] = None,
    passes: Annotated[int, Option(min=1, help="Passes over the records.")] = 10,
    rate: Annotated[float, Option(min=0, help="The encoder's highest learning rate.")] = 5e-5,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Tune a transformer on labelled ads: slow, accurate, and a teacher for the fast tagger."""
    with needs_extra("teacher", "Training a teacher"):
        from jobsift.training.teacher.train import train_teacher as tune
    from jobsift.training.tagger.labels import is_labelled, read_training_ads

    ads = [ad for ad in read_training_ads(files) if is_labelled(ad)]
    ads, gold = held_out.split(ads, dev, seed)
    say(f"Training on {len(ads):,} labelled ads, scoring on {len(gold):,}.")
    tune(ads, output, encoder=encoder, passes=passes, rate=rate, seed=seed, report=say)
    if gold:
        held_out.show({"after": held_out.score(output, gold)})
    say(f"Use it with: jobsift analyze --model {output} ..., or jobsift train --teacher {output} ...")
