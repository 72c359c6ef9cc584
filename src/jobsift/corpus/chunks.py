"""Chunks: the share of a corpus that one worker takes at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from jobsift.ad import Ad

# About a fifth of a second's work: enough to hide the cost of handing it over, and soon done at the end of a run.
CHUNK_SIZE = 400_000
# An ad costs something however short it is.
_ROW_SIZE = 300


class Row(Protocol):
    """An ad as it was read. Making an `Ad` of it is left to a worker."""

    @property
    def size(self) -> int:
        """The work that it holds, roughly in characters."""

    def to_ad(self) -> Ad: ...

    def failed(self, reason: str) -> Ad:
        """Its error record."""


@dataclass(slots=True)
class Chunk:
    rows: Sequence[Row | Ad]
    share: float | None = None
    """How much of the input had been read at the end of this chunk, if that is known."""
    checksum: int = 0
    """That of all rows up to the end of this chunk, if they come from files."""


def make_chunks(rows: Iterable[Row]) -> Iterator[Chunk]:
    """The same rows always give the same chunks."""
    taken: list[Row] = []
    size = 0
    for row in rows:
        taken.append(row)
        size += row.size + _ROW_SIZE
        if size >= CHUNK_SIZE:
            yield Chunk(taken)
            taken, size = [], 0
    if taken:
        yield Chunk(taken)


def to_ads(rows: Iterable[Row | Ad]) -> list[Ad]:
    return [row if isinstance(row, Ad) else row.to_ad() for row in rows]
