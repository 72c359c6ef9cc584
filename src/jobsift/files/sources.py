"""From what the user typed to the list of files to read."""

import glob
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import BinaryIO

from jobsift.errors import InputError
from jobsift.files.formats import FORMATS, UNREADABLE, suffix_of

Notify = Callable[[str], None]


@dataclass
class Source:
    """A file, an upload (`data`), or standard input (neither)."""

    name: str
    path: Path | None = None
    data: bytes | None = None
    size: int = field(default=0, init=False)
    position: int = 0  # bytes read so far

    def __post_init__(self) -> None:
        if self.data is not None:
            self.size = len(self.data)
        elif self.path is not None and self.path.exists():  # a broken link gets its error record later
            self.size = self.path.stat().st_size

    def open(self) -> AbstractContextManager[BinaryIO]:
        if self.path is not None:
            return self.path.open("rb")
        return nullcontext(sys.stdin.buffer) if self.data is None else io.BytesIO(self.data)


def find_sources(
    inputs: Iterable[str | PathLike[str]], output: Path | None = None, notify: Notify | None = None
) -> list[Source]:
    """Expand folders and globs, in a fixed order and each file once. "-" is standard input.

    An `output` that is one of the inputs is refused, unless a folder or glob merely found an earlier run's results.
    """
    if isinstance(inputs, str | PathLike):
        inputs = [inputs]
    sources: dict[Path | None, Source] = {}
    for given in (fspath(item) for item in inputs):
        if given == "-":
            if output is not None and _is_stdin(output):
                raise _overwriting(output)
            sources[None] = Source("stdin")
            continue
        paths = [path for path in _expand(given, notify) if not _is_earlier_output(path, given, output)]
        if not paths:
            raise InputError(f"{given} has no files that jobsift reads ({', '.join(sorted(FORMATS))})")
        for path in paths:
            sources.setdefault(path.resolve(), Source(path.as_posix(), path))
    return list(sources.values())


def _expand(given: str, notify: Notify | None) -> list[Path]:
    named = Path(given).expanduser()
    if named.name == "**":
        named = named.parent
    if named.exists() and not named.is_dir():
        return [named]
    # Windows shells leave globs to the program.
    matches = [named] if named.exists() else sorted(map(Path, glob.glob(str(named), recursive=True)))  # noqa: PTH207
    if not matches:
        raise InputError(f"{given}: no such file or folder")
    paths = [path for match in matches for path in (_walk(match) if match.is_dir() else [match])]
    wanted = {*FORMATS, *UNREADABLE, "", suffix_of(named.name)}
    skipped = [suffix for path in paths if (suffix := suffix_of(path.name)) not in wanted]
    if skipped and notify:
        kinds = ", ".join(sorted(set(skipped))[:10])
        notify(f"{given}: skipped {len(skipped):,} of the files for their type ({kinds}); name one to read it")
    return [path for path in paths if suffix_of(path.name) in wanted]


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        # Hidden files, Office's lock files, Spark's markers and our own unfinished runs.
        if path.name.startswith((".", "~$", "_SUCCESS", "__MACOSX")) or path.suffix == ".partial":
            continue
        if not path.is_dir():
            if path.is_file() or not path.exists():  # not a pipe or a device, which would wait for ever
                yield path
        elif not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())) and not _holds_assets(path):
            yield from _walk(path)


def _holds_assets(folder: Path) -> bool:
    """Whether a browser made this folder for the images and frames of a saved page."""
    page = folder.name.removesuffix("_files").removesuffix("-Dateien")
    return page != folder.name and any((folder.parent / f"{page}{suffix}").exists() for suffix in (".html", ".htm"))


def _is_earlier_output(path: Path, given: str, output: Path | None) -> bool:
    if output is None or not (output.exists() and path.exists() and path.samefile(output)):
        return False
    from jobsift.files.records import is_output

    if path == Path(given).expanduser() or not is_output(path):
        raise _overwriting(output)
    return True


def _is_stdin(path: Path) -> bool:
    try:
        return path.is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
    except OSError:  # a stand-in for standard input, as in a notebook
        return False


def _overwriting(output: Path) -> InputError:
    return InputError(f"the output {output} is also an input, and would be overwritten: choose another name")
