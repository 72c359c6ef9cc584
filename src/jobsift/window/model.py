"""A window model on disk and as a labeller.

The folder holds `window.json`, with each language's labels, settings, start phrases and stems, and `window.npz`, with
the arrays `<language>_pairs` (sorted keys, stored as differences) and `<language>_weights`.
"""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from jobsift.errors import ModelError
from jobsift.labeller import Batch, Labels
from jobsift.window.classifier import Classifier
from jobsift.window.growth import UNKNOWN
from jobsift.window.segmenter import Segmenter, Settings
from jobsift.window.words import read_words

FORMAT = 1
CONFIG, ARRAYS = "window.json", "window.npz"
BUNDLED = Path(__file__).with_name("bundled")


class _Language(Struct):
    labels: list[str]
    settings: Settings
    phrases: dict[str, str]
    stems: list[str]


class _Version(Struct):
    format: int


class _Config(_Version):
    languages: dict[str, _Language]


class WindowLabeller:
    """Finds sections by sliding windows, with a segmenter for each language."""

    def __init__(self, segmenters: Mapping[str, Segmenter], name: str) -> None:
        self.segmenters = segmenters
        self.name = name
        self.languages = frozenset(segmenters)

    def label(self, batch: Batch) -> list[Labels]:
        found: dict[int, Labels] = {}
        for language, segmenter in self.segmenters.items():
            if places := [place for place, ad in enumerate(batch.ads) if ad.language == language]:
                part = batch if len(places) == len(batch.ads) else Batch([batch.ads[place] for place in places])
                labels = segmenter.label(read_words(part.tokens, language), part.ads, batch.wants_curves)
                found.update(zip(places, labels, strict=True))
        return [found[place] for place in range(len(batch.ads))]


def load_window(source: str | PathLike[str] = "window") -> WindowLabeller:
    """The bundled model for "window", or the one that `jobsift train-window` wrote to a folder."""
    folder = BUNDLED if source == "window" else Path(source)
    if not (folder / CONFIG).is_file():
        raise ModelError(f'sections must be "window" or a folder written by jobsift train-window, got {str(source)!r}')
    try:
        config, arrays = (folder / CONFIG).read_bytes(), (folder / ARRAYS).read_bytes()
        if (version := msgspec.json.decode(config, type=_Version).format) != FORMAT:
            raise ModelError(f"the window model in {folder} has format {version}, and this jobsift reads {FORMAT}")
        languages = msgspec.json.decode(config, type=_Config).languages
        with np.load(io.BytesIO(arrays), allow_pickle=False) as stored:
            segmenters = {code: _segmenter(code, language, stored) for code, language in languages.items()}
    except (OSError, ValueError, KeyError, EOFError, msgspec.MsgspecError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(f"the window model in {folder} is damaged: {error}") from error
    # Of the content, not the file: git may change a JSON file's line ends.
    return WindowLabeller(
        segmenters, f"window-{hashlib.sha256(msgspec.json.encode(languages) + arrays).hexdigest()[:8]}"
    )


def _segmenter(code: str, language: _Language, arrays: Mapping[str, np.ndarray]) -> Segmenter:
    pairs, weights = np.cumsum(arrays[f"{code}_pairs"]), arrays[f"{code}_weights"]
    shape = len(language.labels), 1 + len(language.stems) + len(pairs)
    if weights.shape != shape or weights.dtype != np.int16 or not 0 < len(weights) < UNKNOWN:
        raise ValueError(f"the weights for {code} do not fit its labels and stems")
    phrases = {phrase: language.labels.index(label) for phrase, label in language.phrases.items()}
    return Segmenter(language.labels, Classifier(language.stems, pairs, weights), phrases, language.settings)


def model_files(segmenters: Mapping[str, Segmenter]) -> dict[str, bytes]:
    """The content of each file in a model's folder."""
    languages = {}
    arrays: dict[str, np.ndarray] = {}
    for code, segmenter in segmenters.items():
        labels, classifier = list(segmenter.labels), segmenter.classifier
        phrases = {phrase: labels[type] for phrase, type in sorted(segmenter.phrases.items())}
        languages[code] = _Language(labels, segmenter.settings, phrases, list(classifier.stems))
        arrays |= {f"{code}_pairs": np.diff(classifier.pairs, prepend=0), f"{code}_weights": classifier.weights}
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)  # type: ignore[arg-type]
    config = msgspec.json.format(msgspec.json.encode(_Config(FORMAT, languages)), indent=0)
    return {ARRAYS: packed.getvalue(), CONFIG: config + b"\n"}
