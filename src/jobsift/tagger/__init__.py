"""The default labeller: a small network on ONNX Runtime."""

from os import PathLike
from pathlib import Path

from jobsift.tagger.card import BUNDLED, Card
from jobsift.tagger.hashed import HashedEncoder
from jobsift.tagger.tagger import Tagger

__all__ = ["Tagger", "load_tagger"]


def load_tagger(source: str | PathLike[str] | None = None) -> Tagger:
    """The tagger in this folder, or the bundled one."""
    folder = BUNDLED if source is None else Path(source)
    card = Card.load(folder)
    if card.encoder == "transformer":
        from jobsift.tagger.transformer import TransformerEncoder

        return Tagger(card, TransformerEncoder(folder))
    return Tagger(card, HashedEncoder(folder))
