"""`jobsift train-window`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jobsift.cli.app import app
from jobsift.cli.terminal import safe_line, say
from jobsift.errors import InputError


@app.command("train-window")
def train_window(
    files: Annotated[list[Path], Argument(metavar="LABELLED...", help="Records with sections.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write the model to.")],
    dev: Annotated[
        Path | None, Option(metavar="FILE", help="Records to choose the settings on, in place of holding out a fifth.")
    ] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The language of the ads that state none.")] = None,
) -> None:
    """Train the sliding-window method for sections, in any language with a Snowball stemmer."""
    if output.exists() and not output.is_dir():
        raise InputError(f"the output must be a folder, and {output} is a file")
    from msgspec.structs import asdict

    from jobsift.files import read_records
    from jobsift.training import window

    ads = (ad for file in files for ad in read_records(file, own_kinds=True))
    dev_ads = list(read_records(dev, own_kinds=True)) if dev else []
    if dev and not any(ad.sections for ad in dev_ads):
        raise InputError(f"{dev}: no ad has sections")
    trained = window.train_window(ads, dev_ads, language)
    window.save_window(trained, output)
    for code, result in trained.items():
        print(
            safe_line(f"{code}: {result.ads:,} ads; sections_f {result.dev_f:.1f} on the {result.dev_ads} that chose")
        )
        settings = asdict(result.segmenter.settings)
        print("   ", ", ".join(f"{name} {'any' if value is None else value}" for name, value in settings.items()))
    # The bare word "window" names the bundled model.
    say(f"Use it with: jobsift analyze --sections {'./window' if output == Path('window') else output} ...")
