"""Keeps what was built from a taxonomy on disk. The cache is never needed: any failure means building again."""

import hashlib
import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

Built = TypeVar("Built")


def cached(name: str, kind: type[Built], build: Callable[[], Built]) -> Built:
    """What `build` gives, which is called only if no earlier run has saved it under this name."""
    folder = Path(os.environ.get("JOBSIFT_CACHE") or platformdirs.user_cache_dir("jobsift"))
    path = folder / f"{name}.msgpack"
    with suppress(OSError, msgspec.DecodeError):
        saved = memoryview(path.read_bytes())
        if saved[:4] == _checksum(saved[4:]):
            return msgspec.msgpack.decode(saved[4:], type=kind)
    built = build()
    content = msgspec.msgpack.encode(built)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(_checksum(content) + content)
            draft.replace(path)
    return built


@cache
def rules_version() -> str:
    """Changes with the code and the word lists that an index is built by."""
    digest = hashlib.sha256()
    meaning = Path(__file__).parent.parent
    for file in sorted([*meaning.glob("taxonomy/*.*"), *meaning.glob("names/*.*")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:8]


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)
