"""`jobsift train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jobsift.cli import held_out
from jobsift.cli.app import app
from jobsift.cli.terminal import say
from jobsift.errors import needs_extra


@app.command()
def train(
    files: Annotated[list[Path], Argument(help="Records with sections, skills or facts.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write the tagger to.")],
    base: Annotated[
        str | None, Option("--from", metavar="bundled|DIR", help="Go on from this tagger. Right for a few ads.")
    ] = None,
    teacher: Annotated[
        Path | None, Option(metavar="DIR", help="Learn the unlabelled records from this model's probabilities.")
    ] = None,
    dev: Annotated[
        Path | None, Option(metavar="FILE", help="Records to score on, in place of holding out a fifth.")
    ] = None,
    replace_kinds: Annotated[
        bool, Option("--replace-kinds", help="With --from: your own kinds take the place of the tagger's.")
    ] = False,
    passes: Annotated[int | None, Option(min=1, help="Passes over the records.")] = None,
    width: Annotated[int, Option(min=8, help="The network's width, without --from. Narrower is faster.")] = 64,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Train the fast tagger on labelled ads, and score it on held-out ones."""
    with needs_extra("train", "Training the tagger"):
        from jobsift.training.tagger.train import train_tagger
    from jobsift.tagger.card import BUNDLED
    from jobsift.training.tagger.labels import read_training_ads

    start = None if base is None else BUNDLED if base == "bundled" else Path(base)
    ads = read_training_ads(files)
    ads, gold = held_out.split(ads, dev, seed)
    say(f"Training on {len(ads):,} ads, scoring on {len(gold):,}.")
    scores = {"before": held_out.score(start, gold)} if start else {}
    train_tagger(
        ads,
        output,
        base=start,
        teacher=teacher,
        replace_kinds=replace_kinds,
        passes=passes,
        width=width,
        seed=seed,
        report=say,
    )
    if gold:
        held_out.show(scores | {"after": held_out.score(output, gold)})
    say(f"Use it with: jobsift analyze --model {output} ...")
