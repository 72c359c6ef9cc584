"""The folder `OUTPUT.partial`, where a run keeps its work until the output is complete.

`spool` holds the encoded results in input order. `checkpoint` says how much of it is safely on disk, and what made
it. The checkpoint is an SQLite file, for an atomic update and for a lock that ends with its process on every system.
"""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import Struct

from jobsift import files
from jobsift.corpus.chunks import Chunk
from jobsift.corpus.summary import Summary
from jobsift.errors import InputError
from jobsift.files.saving import publish

_CHECKPOINT_SECONDS = 1.0


class Checkpoint(Struct, frozen=True):
    """What made the work so far, its bytes in the spool, its chunks, the checksum of their rows, and its counts."""

    fingerprint: dict[str, str]
    size: int = 0
    chunks: int = 0
    checksum: int = 0
    summary: Summary = Summary()


class Partial:
    """The work so far on one output."""

    def __init__(self, output: Path, database: sqlite3.Connection, fingerprint: dict[str, str]) -> None:
        self._output = output
        self._folder = partial_folder(output)
        self._spool = self._folder / "spool"
        self._joining = self._folder / "joining"
        self._database = database
        self._saved_at = float("-inf")
        self.done = self._load() or Checkpoint(fingerprint)
        for name, value in fingerprint.items():
            if (before := self.done.fingerprint.get(name)) != value:
                raise self._refusal("other or changed inputs" if name == "inputs" else f"{name} {before}, not {value}")
        # Unbuffered, so that a full disk shows at the write that meets it.
        self._file = self._spool.open("ab", buffering=0)
        self._file.truncate(self.done.size)

    def remaining(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        """The chunks still to do. Those before them must hold the very rows that the earlier run saw."""
        done = self.done
        number = 0
        for number, chunk in enumerate(chunks, 1):
            if number == done.chunks and chunk.checksum != done.checksum:
                raise self._refusal("other ads in its input")
            if number > done.chunks:
                yield chunk
        if number < done.chunks:
            raise self._refusal("more ads in its input")

    def add(self, chunk: Chunk, part: bytes, summary: Summary) -> None:
        rest = memoryview(part)
        while rest:
            rest = rest[self._file.write(rest) :]
        done = self.done
        self.done = Checkpoint(
            done.fingerprint, done.size + len(part), done.chunks + 1, chunk.checksum, done.summary + summary
        )
        if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
            self._save()

    def finish(self, writer: files.Writer) -> None:
        """Make the output. Whatever breaks this off leaves the spool, and nothing outside the folder."""
        self.close()
        finished = self._spool
        if not (writer.is_json_lines and self.done.size):
            shutil.rmtree(self._joining, ignore_errors=True)
            finished = self._joining / self._output.name
            replace(writer, path=finished).join([self._spool])
        publish(finished, self._output.resolve())

    def close(self) -> None:
        if not self._file.closed:
            with self._file:
                self._save()

    def remove(self) -> None:
        """Remove what we put in the folder, and nothing else."""
        self._spool.unlink(missing_ok=True)
        shutil.rmtree(self._joining, ignore_errors=True)
        self._database.close()
        with suppress(OSError):
            (self._folder / "checkpoint").unlink()
            self._folder.rmdir()

    def _save(self) -> None:
        os.fsync(self._file.fileno())  # first, so that the checkpoint is never ahead of the spool
        self._database.execute("REPLACE INTO checkpoint (rowid, state) VALUES (1, ?)", [files.encode_json(self.done)])
        self._saved_at = time.monotonic()

    def _load(self) -> Checkpoint | None:
        for (state,) in self._database.execute("SELECT state FROM checkpoint").fetchall():
            done = msgspec.convert(json.loads(state), Checkpoint)
            # The spool is gone if the last run ended between making it the output and tidying up.
            if done.chunks and self._spool.exists() and self._spool.stat().st_size >= done.size:
                return done
        self._database.execute("DELETE FROM checkpoint")
        return None

    def _refusal(self, difference: str) -> InputError:
        return InputError(
            f"{self._folder} holds {self.done.summary.ads:,} ads of an unfinished run with {difference}. "
            "Repeat that run to finish it, or delete the folder to start afresh."
        )


def partial_folder(output: Path) -> Path:
    """Beside the file itself, even if `output` is a link: only there can the spool be renamed to it."""
    file = output.resolve() if output.is_symlink() else output
    return file.with_name(f"{file.name}.partial")


@contextmanager
def open_partial(output: Path, fingerprint: dict[str, str]) -> Iterator[Partial]:
    """Take up the work on this output. It is removed if the block ends well, and otherwise kept for the next run."""
    folder = partial_folder(output)
    folder.mkdir(parents=True, exist_ok=True)
    with closing(_lock(folder)) as database:
        partial = Partial(output, database, fingerprint)
        try:
            yield partial
        except BaseException:
            with suppress(OSError, sqlite3.Error):  # on a full disk the last checkpoint stands
                partial.close()
            if not partial.done.chunks:
                partial.remove()
            raise
        partial.remove()


def _lock(folder: Path) -> sqlite3.Connection:
    database = sqlite3.connect(folder / "checkpoint", timeout=0, isolation_level=None)
    try:
        database.executescript("""
            PRAGMA locking_mode = EXCLUSIVE;
            BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS checkpoint (state BLOB);
            COMMIT;
        """)
    except sqlite3.Error as error:
        database.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"another run is at work in {folder}: wait for it, or choose another output") from error
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise InputError(f"the checkpoint in {folder} is damaged: delete the folder to start afresh") from error
        raise
    return database
