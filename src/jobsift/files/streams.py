"""A source's bytes, unpacked, and its text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from jobsift.errors import InputError
from jobsift.files.limits import FREE_EXPANSION, MAX_IN_MEMORY, MAX_RATIO, MAX_ROW, MB, check_expansion
from jobsift.files.sources import Source

_HEAD = 2**16
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_UNDECODED = re.compile("[\udc80-\udcff]")
WRONG_ENCODING = (
    "the text's encoding is not UTF-8 (or the one named): for Windows-1252, as Excel saves CSV, "
    "add --encoding cp1252, or save the file as UTF-8"
)


def zstd() -> Any:
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: zstd().open(file),
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}


@dataclass
class Content:
    """An open source. `head` is a look at its start, which `stream` still has to give."""

    source: Source
    head: bytes
    stream: BinaryIO
    packed: bool

    def encoding(self, named: str | None) -> str:
        """A byte-order mark decides, then the user. Nothing is guessed, since a wrong guess garbles in silence."""
        if marked := next((codec for mark, codec in _MARKS.items() if self.head.startswith(mark)), None):
            return marked
        if named and not codecs.lookup(named).name.startswith("utf") and _is_utf8(self.head):
            raise InputError(f"this file is UTF-8, and --encoding {named} would garble it: read it without that option")
        return named or "utf-8"

    def head_text(self, encoding: str | None) -> str:
        return codecs.getincrementaldecoder(self.encoding(encoding))("surrogateescape").decode(self.head)

    def check_text(self, encoding: str | None) -> None:
        """Refuse the whole file at once if it is not text in this encoding."""
        head = self.head_text(encoding)
        if head.count("\0") > max(len(head) / 5, 4):
            raise InputError("this is binary data, or UTF-16 without a byte-order mark (add --encoding utf-16-le)")
        undecoded = len(_UNDECODED.findall(head))
        if undecoded > (len(head) - len(head.encode("ascii", "ignore"))) / 2 and _rows_hit(head):
            raise InputError(WRONG_ENCODING)

    def text(self, encoding: str | None) -> TextIO:
        """The text. Bytes that cannot be decoded are left for `check_decoded`, so that they spoil one row only."""
        self.check_text(encoding)
        return io.TextIOWrapper(self.stream, self.encoding(encoding), "surrogateescape", newline="")

    def read(self, limit: int) -> bytes:
        data = b"" if self.source.size > limit else self.stream.read(limit + 1)
        if max(len(data), self.source.size) > limit:
            raise InputError(f"larger than {limit // MB:,} MB, which is the limit for this kind of file")
        return data

    def seekable(self) -> Path | io.BytesIO:
        """For the formats whose table of contents is at the end."""
        path = self.source.path
        return path if path and path.is_file() and not self.packed else io.BytesIO(self.read(MAX_IN_MEMORY))


def _is_utf8(head: bytes) -> bool:
    """Text in another encoding is practically never valid UTF-8, unless it is all ASCII."""
    try:
        return not codecs.getincrementaldecoder("utf-8")().decode(head).isascii()
    except UnicodeDecodeError:
        return False


def _rows_hit(head: str) -> bool:
    """Whether undecoded bytes are the file's habit rather than one row's accident."""
    lines = head.splitlines()
    return len(lines) < 3 or sum(1 for line in lines if _UNDECODED.search(line)) > 1


@contextmanager
def open_content(source: Source) -> Iterator[Content]:
    def advance(position: int) -> None:
        source.position = position

    with source.open() as file:
        head = file.read(_HEAD)
        stream = _resume(head, file, advance)
        unpack = next((unpack for magic, unpack in _UNPACKERS.items() if head.startswith(magic)), None)
        if unpack:
            _probe(unpack, head)
            unpacked = unpack(stream)
            head = _read_some(unpacked)
            stream = _resume(head, unpacked, lambda size: check_expansion(source.position, size))
        yield Content(source, head, stream, packed=bool(unpack))


def lines_of(text: TextIO) -> Iterator[str | None]:
    """The lines, with None for one that is over the limit."""
    while line := text.readline(MAX_ROW):
        if len(line) < MAX_ROW:
            yield line
            continue
        while line and line[-1] not in "\r\n":
            line = text.readline(MAX_ROW)
        yield None


def check_decoded(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(WRONG_ENCODING) from None
    return text


def check_zip(file: Path | io.BytesIO, limit: int) -> None:
    """Office files are zip archives. Python unpacks no more than their directory declares."""
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    for member in members:
        check_expansion(member.compress_size, member.file_size)
    if sum(member.file_size for member in members) > limit:
        raise InputError(f"unpacks to more than {limit // MB:,} MB, which is the limit for this kind of file")


def _probe(unpack: Callable[[BinaryIO], Any], head: bytes) -> None:
    """Unpack the start on trial, so that a bomb is refused before millions of its rows are analysed."""
    start = head[: FREE_EXPANSION // MAX_RATIO]
    unpacked, size = unpack(io.BytesIO(start)), 0
    with suppress(EOFError):
        while block := unpacked.read1(MB):
            size += len(block)
            check_expansion(len(start), size)


def _read_some(unpacked: Any) -> bytes:
    """The head, or as much of it as a cut-off file has: the next read reports the cut."""
    head = b""
    with suppress(EOFError):
        while len(head) < _HEAD and (block := unpacked.read1(_HEAD)):
            head += block
    return head


class _Resumed(io.RawIOBase):
    """A stream with its head put back in front, which reports how far it has been read."""

    def __init__(self, head: bytes, rest: Any, report: Callable[[int], None]) -> None:
        self._head, self._rest, self._report = io.BytesIO(head), rest, report
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._head.readinto(buffer) or self._rest.readinto1(buffer)
        self._position += count
        self._report(self._position)
        return count


def _resume(head: bytes, rest: Any, report: Callable[[int], None]) -> BinaryIO:
    return io.BufferedReader(_Resumed(head, rest, report), _HEAD)
