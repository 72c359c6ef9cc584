"""Parses each distinct line once, on several cores, and keeps the results on disk so that a stopped run resumes."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jobsift.errors import InputError, needs_extra
from jobsift.syntax.graph import Graph, Parses
from jobsift.syntax.parser import Node, Parser, cached_parser

CHUNK_LINES = 1000
_LINES_PER_WORKER = 3000  # fewer are parsed sooner than a worker has loaded spaCy
_NUMBER = np.dtype("<u2")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS parses (line BLOB PRIMARY KEY, nodes BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS labels (id INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL);
"""


@dataclass
class ParseCache:
    """A file for each parser, which holds no text: a line is known by its hash."""

    parser: Parser
    folder: Path
    jobs: int | None = None
    report: Callable[[str], None] = lambda _: None

    def graph(self, lines: Sequence[str]) -> Graph:
        path = self.folder / f"{self.parser.name}.sqlite"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=60)) as database:
                database.executescript(_SCHEMA)
                return Graph(lines, self._parses(database, lines))
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"cannot keep parses in {path}: {error}. If the file is damaged, delete it") from error

    def _parses(self, database: sqlite3.Connection, lines: Sequence[str]) -> Parses:
        keys = [hashlib.blake2b(line.encode(errors="surrogatepass"), digest_size=12).digest() for line in lines]
        known = {key for (key,) in database.execute("SELECT line FROM parses")}
        self._parse(database, {key: line for key, line in zip(keys, lines, strict=True) if key not in known})
        blobs = [database.execute("SELECT nodes FROM parses WHERE line = ?", (key,)).fetchone()[0] for key in keys]
        nodes = np.frombuffer(b"".join(blobs), _NUMBER).reshape(-1, len(Node._fields))
        labels = [name for (name,) in database.execute("SELECT name FROM labels ORDER BY id")]
        return Parses(nodes, [len(blob) // (_NUMBER.itemsize * nodes.shape[1]) for blob in blobs], labels)

    def _parse(self, database: sqlite3.Connection, missing: dict[bytes, str]) -> None:
        with needs_extra("papers", "Parsing"):
            from joblib import Parallel, cpu_count, delayed

        keys, lines = list(missing), list(missing.values())
        starts = range(0, len(lines), CHUNK_LINES)
        jobs = max(1, min(self.jobs or cpu_count(), len(lines) // _LINES_PER_WORKER))
        tasks = (delayed(_parse_chunk)(self.parser.pipeline, lines[start : start + CHUNK_LINES]) for start in starts)
        for start, parses in zip(starts, Parallel(jobs, return_as="generator")(tasks), strict=True):
            _store(database, keys[start : start + CHUNK_LINES], parses)
            if (done := start + CHUNK_LINES) % (10 * CHUNK_LINES) == 0 or done >= len(lines):
                self.report(f"parsed {min(done, len(lines)):,} of {len(lines):,} new lines")


def _parse_chunk(pipeline: str, lines: list[str]) -> Parses:
    return Parses.of(cached_parser(pipeline)(lines))


def _store(database: sqlite3.Connection, keys: Sequence[bytes], parses: Parses) -> None:
    with database:  # all of a chunk or none of it
        database.executemany(
            "INSERT OR IGNORE INTO labels VALUES ((SELECT count(*) FROM labels), ?)", zip(parses.labels)
        )
        ids = dict(database.execute("SELECT name, id FROM labels").fetchall())
        nodes = parses.nodes.astype(_NUMBER)
        nodes[:, 3:] = np.array([ids[name] for name in parses.labels])[nodes[:, 3:]]
        blobs = (rows.tobytes() for rows in np.split(nodes, np.cumsum(parses.sizes)[:-1]))
        database.executemany("INSERT OR IGNORE INTO parses VALUES (?, ?)", zip(keys, blobs, strict=True))
