"""The vocabulary: terms and phrases with their confidence τ, kept as a table that users can edit."""

import csv
import io
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from jobsift.errors import ModelError
from jobsift.syntax.terms import JOINERS, TERM, fold

THRESHOLD = 0.5
# Below this τ a term is clearly no skill. Between it and the threshold it is doubtful: its neighbours decide.
DOUBTFUL = 0.1
DEFAULT_KIND = "hard"
LABELLED, EXPANDED = "labelled", "expanded"
COLUMNS = ("term", "confidence", "kind", "occurrences", "source", "via")
_TO_SPACES = dict.fromkeys(map(ord, JOINERS), " ")


class Entry(NamedTuple):
    confidence: float  # τ: the share of its occurrences in which it is a skill
    kind: str = ""
    occurrences: int = 0
    source: str = LABELLED
    via: str = ""  # of an expanded skill: the term and the dependency through which it was most often reached

    @property
    def is_skill(self) -> bool:
        return self.confidence >= THRESHOLD


# A key is a term, or the terms of a phrase with a space between them.
Vocabulary = dict[str, Entry]


def write_vocabulary(vocabulary: Vocabulary, path: Path) -> None:
    # The byte order mark tells Excel that this is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        for term, entry in sorted(vocabulary.items()):
            writer.writerow([term, f"{entry.confidence:g}", *entry[1:]])


def read_vocabulary(content: bytes, name: str) -> Vocabulary:
    """Only `term` and `confidence` are needed. Of two rows for one term, the later counts."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ModelError(f'{name} is not UTF-8: save it as "CSV UTF-8"') from None
    delimiter = max(",;\t", key=text[:100].count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    vocabulary = {}
    try:
        header = [cell.strip().lower() for cell in next(rows, [])]
        if not {"term", "confidence"} <= set(header):
            raise ValueError("the first row must name the columns term and confidence")
        pick = itemgetter(*(header.index(column) if column in header else -1 for column in COLUMNS))
        padding = [""] * len(header)
        for row in rows:
            if len(row) > len(header) and any(row[len(header) :]):
                raise ValueError(f"the row has {len(row)} cells, and the header {len(header)}")
            term, confidence, kind, occurrences, source, via = map(str.strip, pick(row + padding))
            if term or confidence:
                if kind.isdecimal():  # the second half of a confidence with a decimal comma
                    raise ValueError(f"kind must be a name, got {kind!r}")
                count = int(occurrences) if occurrences.isdecimal() else 0
                vocabulary[_key(term)] = Entry(_share(confidence), kind.lower(), count, source.lower() or LABELLED, via)
    except (ValueError, csv.Error) as error:
        raise ModelError(f"{name}, line {rows.line_num}: {error}") from None
    return vocabulary


def _key(term: str) -> str:
    if term.isascii() and term.islower() and all(map(str.isalnum, term.split(" "))):  # nearly every row
        return term
    words = term.translate(_TO_SPACES).split()
    # Upper case is what makes "R&D" or ".NET" one term in an ad.
    if not words or not all(TERM.fullmatch(word) or TERM.fullmatch(word.upper()) for word in words):
        raise ValueError(f"term must be words with spaces or hyphens between them, got {term!r}")
    return " ".join(map(fold, words))


def _share(cell: str) -> float:
    try:
        if 0 <= (share := float(cell.replace(",", "."))) <= 1:
            return share
    except ValueError:
        pass
    raise ValueError(f"confidence must be a number from 0 to 1, got {cell!r}")
