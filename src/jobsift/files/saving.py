"""What every writer needs: JSON that never fails, and files that are complete or absent."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from jobsift.files.entries import DECODER
from jobsift.files.markup import without_surrogates

_ENCODER = msgspec.json.Encoder(enc_hook=str)


def encode_json(value: Any, *, keep_surrogates: bool = True) -> bytes:
    """One JSON value. UTF-8 cannot hold a lone surrogate: it is escaped, or replaced for readers that refuse it."""
    try:
        return _ENCODER.encode(value)
    except UnicodeEncodeError:
        plain = DECODER.decode(json.dumps(msgspec.to_builtins(value, enc_hook=str), ensure_ascii=False))  # without NaN
        text = json.dumps(plain, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace") if keep_surrogates else without_surrogates(text).encode()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch path, which becomes `path` if the block ends well."""
    target = Path(path)
    if target.exists() and not (target.is_file() or target.is_dir()):  # a pipe, or the null device
        yield target
        return
    target = target.resolve()  # write through a link
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.getpid()}-{target.name}")
    try:
        yield scratch
        publish(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


def publish(finished: Path, path: Path) -> None:
    """Rename a file once it is on the disk, so that a power cut leaves no half of it either."""
    with finished.open("rb+") as file:
        os.fsync(file.fileno())
    if path.exists():
        finished.chmod(path.stat().st_mode & 0o777)  # a private file stays private
    finished.replace(path)
