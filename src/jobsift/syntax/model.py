"""A model folder: `model.json`, and for each language a vocabulary and the rules that expanded it."""

import zlib
from os import PathLike
from pathlib import Path
from typing import TypeVar

import msgspec

from jobsift.errors import ModelError
from jobsift.labeller import Batch, Labels
from jobsift.syntax.extractor import Extractor
from jobsift.syntax.vocabulary import EXPANDED, Vocabulary, read_vocabulary

FORMAT = 1
CARD = "model.json"
BUNDLED = Path(__file__).parent / "data"

Content = TypeVar("Content")


class Card(msgspec.Struct):
    format: int
    parsers: dict[str, str]  # each language, with the spaCy pipeline whose labels its rules use


def vocabulary_path(folder: Path, language: str) -> Path:
    return folder / f"{language}.csv"


def rules_path(folder: Path, language: str) -> Path:
    return folder / f"{language}-rules.json"


class SyntaxLabeller:
    """Finds skills with a folder's vocabularies. Without `expanded`, only the labelled ads' rows count."""

    def __init__(self, folder: Path, expanded: bool = True) -> None:
        self.folder = folder
        self.card = read_json(folder / CARD, Card)
        if self.card.format != FORMAT:
            raise ModelError(f"{folder} has format {self.card.format}, and this jobsift reads {FORMAT}: upgrade")
        self.languages = frozenset(self.card.parsers)
        self._expanded = expanded
        self._tables = {language: _read(vocabulary_path(folder, language)) for language in sorted(self.languages)}
        # An edit changes the results, and so the name.
        self.name = f"{'syntax' if expanded else 'confidence'}-{zlib.crc32(b''.join(self._tables.values())):08x}"
        self._extractors: dict[str, Extractor] = {}
        if folder != BUNDLED:  # a faulty edit should stop a run before it starts
            for language in self._tables:
                self._extractor(language)

    def vocabulary(self, language: str) -> Vocabulary:
        entries = read_vocabulary(self._tables[language], str(vocabulary_path(self.folder, language)))
        return entries if self._expanded else without_expansion(entries)

    def label(self, batch: Batch) -> list[Labels]:
        return [Labels(skills=self._extractor(ad.language or "")(ad)) for ad in batch.ads]

    def _extractor(self, language: str) -> Extractor:
        if language not in self._extractors:
            self._extractors[language] = Extractor(self.vocabulary(language))
        return self._extractors[language]


def load_syntax(source: str | PathLike[str]) -> SyntaxLabeller:
    """`source` is "syntax", "confidence" (the baseline), or a folder written by `jobsift train-syntax`."""
    if source in ("syntax", "confidence"):
        return SyntaxLabeller(BUNDLED, expanded=source == "syntax")
    if not (Path(source) / CARD).is_file():
        raise ModelError(f"skills must be syntax, confidence or a folder from jobsift train-syntax, got '{source}'")
    return SyntaxLabeller(Path(source))


def without_expansion(vocabulary: Vocabulary) -> Vocabulary:
    """The baseline. Expansion changes no labelled row, so leaving its own rows out undoes it."""
    return {key: entry for key, entry in vocabulary.items() if entry.source != EXPANDED}


def read_json(path: Path, type: type[Content]) -> Content:
    try:
        return msgspec.json.decode(_read(path), type=type)
    except msgspec.DecodeError as error:
        raise ModelError(f"{path} is damaged, or not from jobsift train-syntax: {error}") from None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from None
