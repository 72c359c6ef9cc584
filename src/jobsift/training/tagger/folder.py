"""Puts a model folder in place whole, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jobsift.errors import InputError
from jobsift.tagger.card import CARD_FILE


@contextmanager
def model_folder(output: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files move to `output` if the block ends well. Enter it before the long work."""
    if output.exists() and not (output.is_dir() and ((output / CARD_FILE).exists() or not any(output.iterdir()))):
        raise InputError(f"the output must be a new folder or an earlier tagger's, and {output} is neither")
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".jobsift-", dir=output.resolve().parent) as scratch:
        yield Path(scratch)
        output.mkdir(exist_ok=True)
        # The card goes first and comes last, so that a mix of two models never loads.
        (output / CARD_FILE).unlink(missing_ok=True)
        for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name == CARD_FILE):
            shutil.move(file, output / file.name)
