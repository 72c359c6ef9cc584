"""Results to a file, in parts that any process can encode and that are joined at the end."""

import gzip
import io
import lzma
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.files import flat
from jobsift.files.formats import FORMATS, suffix_of
from jobsift.files.saving import encode_json, publish, replacing
from jobsift.files.streams import zstd

# Fast levels, and no time stamp, so that a resumed run gives the same bytes.
_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": lambda data: gzip.compress(data, 3, mtime=0),
    ".xz": lambda data: lzma.compress(data, preset=1),
    ".zst": lambda data: zstd().compress(data),
}
_ROW_GROUP = 2000
_LENGTH_BYTES = 8


@dataclass(frozen=True)
class Writer:
    """Writes the format that the path's suffix names. Without a path, it encodes JSON Lines.

    Args:
        text: Whether to write each ad's text, and in CSV its sections' text.
        rows: "ad" or "skill": what a row of CSV is.
        semicolons: CSV with semicolons and decimal commas, as a German Excel expects.
        summarise: Gives further columns for an ad's row of CSV, as a dict or Struct.
    """

    path: Path | None
    text: bool = True
    rows: str = "ad"
    semicolons: bool = False
    summarise: flat.Summarise | None = None

    def __post_init__(self) -> None:
        if self.rows not in ("ad", "skill"):
            raise InputError(f"--rows must be ad or skill, got {self.rows!r}")
        if self._format != "csv" and (self.rows != "ad" or self.semicolons):
            raise InputError("--rows skill and --semicolons are for CSV: name an output that ends in .csv")
        if self.path and self.path.is_dir():
            raise InputError(f"the output must be a file, but {self.path} is a folder")

    @property
    def is_json_lines(self) -> bool:
        """If so, the parts in a row are the file."""
        return self._format == "jsonl"

    def encode(self, ads: Iterable[Ad]) -> bytes:
        """One part. In every format, parts may be appended to each other."""
        if self._format == "csv":
            return _lines((row for ad in ads for row in self._flatten(ad)), keep_surrogates=False)
        if not self.text:
            ads = [msgspec.structs.replace(ad, text=None) for ad in ads]
        if self.is_json_lines:
            return _PACKERS.get(self._suffix, bytes)(_lines(ads))
        from jobsift.files.schema import to_frame

        part = io.BytesIO()
        to_frame(ads).write_parquet(part, compression="lz4", statistics=False)
        return part.tell().to_bytes(_LENGTH_BYTES) + part.getvalue()

    def join(self, spools: Sequence[Path]) -> None:
        """Make the output from files of whole parts. A lone spool of JSON Lines is moved, and others are left."""
        if self.path is None:
            raise InputError("there is no output file to write to")
        if self.is_json_lines and len(spools) == 1 and spools[0].stat().st_size and not self.path.is_symlink():
            publish(spools[0], self.path)
            return
        with replacing(self.path) as scratch:
            if self._format == "csv":
                self._join_csv(spools, scratch)
            elif self._format == "parquet":
                _join_parquet(spools, scratch)
            else:
                with scratch.open("wb") as file:
                    for spool in spools:
                        with spool.open("rb") as parts:
                            shutil.copyfileobj(parts, file)
                    if not file.tell():
                        file.write(self.encode([]))  # even an empty archive has a header

    def write(self, ads: Iterable[Ad]) -> None:
        """Write all ads in one go."""
        if self.path is None:
            raise InputError("there is no output file to write to")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        ads = iter(ads)
        with TemporaryDirectory(prefix=".", dir=self.path.parent) as folder:
            spool = Path(folder, "parts")
            with spool.open("wb") as file:
                while batch := list(islice(ads, 500)):
                    file.write(self.encode(batch))
            self.join([spool])

    @property
    def _suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ".jsonl"

    @property
    def _format(self) -> str:
        if self._suffix in (".csv", ".parquet"):
            return self._suffix[1:]
        named = suffix_of(self.path.name) if self.path and self._suffix in _PACKERS else self._suffix
        if FORMATS.get(named) not in ("json", "jsonl"):
            raise InputError(
                f"the output must end in .jsonl (also .jsonl.gz, .xz or .zst), .parquet or .csv, got {self.path}"
            )
        return "jsonl"

    def _flatten(self, ad: Ad) -> Iterator[tuple[flat.Flat, flat.Flat]]:
        return flat.skill_rows(ad) if self.rows == "skill" else flat.ad_rows(ad, self.text, self.summarise)

    def _join_csv(self, spools: Sequence[Path], target: Path) -> None:
        def rows() -> Iterator[tuple[flat.Flat, flat.Flat]]:
            for spool in spools:
                with spool.open("rb") as lines:
                    yield from map(msgspec.json.decode, lines)

        blank, _ = next(self._flatten(Ad()))
        with target.open("w", encoding="utf-8", newline="") as file:
            flat.write_rows(rows, blank, file, self.semicolons)


def _lines(values: Iterable[Any], keep_surrogates: bool = True) -> bytes:
    return b"".join([encode_json(value, keep_surrogates=keep_surrogates) + b"\n" for value in values])


def _join_parquet(spools: Sequence[Path], target: Path) -> None:
    import polars as pl
    from polars.io.plugins import register_io_source

    from jobsift.files.schema import SCHEMA

    def frames(*_: object) -> Iterator[pl.DataFrame]:
        for spool in spools:
            with spool.open("rb") as parts:
                while length := int.from_bytes(parts.read(_LENGTH_BYTES)):
                    yield pl.read_parquet(io.BytesIO(parts.read(length)))

    try:
        register_io_source(frames, schema=SCHEMA).sink_parquet(target, row_group_size=_ROW_GROUP, statistics=False)
    except pl.exceptions.PolarsError as error:  # how Polars reports a full disk
        raise OSError(str(error)) from error
