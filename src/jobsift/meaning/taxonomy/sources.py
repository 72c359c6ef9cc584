"""Reads a taxonomy: an ESCO download, or a table of id, name and aliases."""

import csv
import hashlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct

from jobsift.ad import SKILL_KINDS
from jobsift.errors import InputError

MAX_BYTES = 200_000_000  # of one table; ESCO's largest has 10 MB
_ESCO_TABLE = re.compile(r"(skills|occupations|skillGroups|broaderRelationsSkillPillar)_([a-z]{2})\.csv", re.IGNORECASE)
_COLUMNS = {"uri": "id", "code": "id", "label": "name", "alias": "aliases", "synonyms": "aliases"}
_HEADER_LINES = 20

Row = dict[str, str]


class Entry(Struct, array_like=True, gc=False):
    """A skill or an occupation. An occupation's group is its ISCO code."""

    uri: str
    name: str
    group: str | None = None
    kind: str | None = None


class Listing:
    """Entries with all that they are called."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.names: list[list[str]] = []  # one for each language
        self.aliases: list[list[str]] = []
        self._places: dict[str, int] = {}

    def add(self, entry: Entry, aliases: list[str]) -> Entry:
        """Add an entry, or more names for a known one, and return the one that is kept."""
        place = self._places.setdefault(entry.uri, len(self.entries))
        if place == len(self.entries):
            self.entries.append(entry)
            self.names.append([])
            self.aliases.append([])
        self.names[place].append(entry.name)
        self.aliases[place] += filter(None, map(str.strip, aliases))
        return self.entries[place]


class Source:
    """The tables at a path. `name` depends on their content alone, not on where or how they are packed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._tables = dict(_tables(path))
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot read the taxonomy {path}: {reason}") from error
        self.is_esco = "" not in self._tables
        if self.is_esco and not any(name.startswith(("skills_", "occupations_")) for name in self._tables):
            raise InputError(f"{path} holds no skills_xx.csv or occupations_xx.csv: download ESCO in the CSV format")
        digest = hashlib.sha256()
        for name, content in sorted(self._tables.items()):
            digest.update(f"{name} {len(content)} {zlib.crc32(content)}".encode())
        self.name = f"{'esco' if self.is_esco else 'csv'}-{digest.hexdigest()[:8]}"

    def skills(self) -> Listing:
        if not self.is_esco:
            return self._own_skills()
        listing = self._esco("skills")
        groups = {entry.uri: entry.name for entry in self._esco("skillgroups").entries}
        parents: dict[str, str] = {}
        for row in self._rows("broaderrelationsskillpillar", "concepturi", "broaderuri"):
            if parents.get(row["concepturi"]) not in groups:
                parents[row["concepturi"]] = row["broaderuri"]
        for entry in listing.entries:
            chain = [entry.uri]
            while chain[-1] not in groups and parents.get(chain[-1], entry.uri) not in chain:
                chain.append(parents[chain[-1]])
            entry.group = groups.get(chain[-1])
        return listing

    def occupations(self) -> Listing:
        return self._esco("occupations")

    def _esco(self, table: str) -> Listing:
        listing = Listing()
        for row in self._rows(table, "concepturi", "preferredlabel"):
            if row["concepturi"] and row["preferredlabel"]:
                # A spreadsheet drops the zero that the armed forces' codes begin with.
                isco = row["iscogroup"].zfill(4) if row.get("iscogroup") else None
                aliases = re.split(r"[\r\n|]", f"{row.get('altlabels', '')}\n{row.get('hiddenlabels', '')}")
                listing.add(Entry(row["concepturi"], row["preferredlabel"], isco), aliases)
        return listing

    def _rows(self, table: str, *needed: str) -> Iterator[Row]:
        """The table's rows in all languages, English first, so that English names the entries."""
        for name in sorted(self._tables, key=lambda name: (name != f"{table}_en.csv", name)):
            if name.startswith(f"{table}_"):
                yield from (row for _, row in _read(self._tables[name], f"{name} in {self.path}", needed))

    def _own_skills(self) -> Listing:
        rows = list(_read(self._tables[""], str(self.path), ("id", "name")))
        cells = "".join(row.get("aliases", "") for _, row in rows)
        separator = r"[|\r\n]" if "|" in cells else r"[;\r\n]" if ";" in cells else r"[,\r\n]"
        listing = Listing()
        for line, row in rows:
            entry = Entry(row["id"], row["name"], row.get("group") or None, row.get("kind", "").lower() or None)
            if not entry.uri or not entry.name:
                raise InputError(f"{self.path}, line {line}: an entry needs an id and a name")
            if entry.kind not in (None, *SKILL_KINDS):
                kinds = ", ".join(SKILL_KINDS)
                raise InputError(f"{self.path}, line {line}: kind must be one of {kinds}, got {entry.kind!r}")
            if (kept := listing.add(entry, re.split(separator, row.get("aliases", "")))).name != entry.name:
                raise InputError(f"{self.path}, line {line}: the id {entry.uri!r} already names {kept.name!r}")
        if not rows:
            raise InputError(f"{self.path} has no entries")
        return listing


def _tables(path: Path) -> Iterator[tuple[str, bytes]]:
    """ESCO's tables by their names, or the user's own table under the empty name."""
    is_folder = path.is_dir()
    for file in sorted([*path.glob("*"), *path.glob("*/*")]) if is_folder else [path]:
        if file.suffix.lower() == ".zip" and not file.name.startswith("."):
            with zipfile.ZipFile(file) as archive:
                for member in archive.infolist():
                    if _ESCO_TABLE.fullmatch(name := PurePosixPath(member.filename).name):
                        _check_size(member.file_size, f"{name} in {file}")
                        yield name.lower(), archive.read(member)
        elif _ESCO_TABLE.fullmatch(file.name) or not is_folder:
            _check_size(file.stat().st_size, str(file))
            content = file.read_bytes()
            if b"conceptUri" not in content[:1000]:
                yield from () if is_folder else [("", content)]
            elif _ESCO_TABLE.fullmatch(file.name):
                yield file.name.lower(), content
            else:  # renamed
                yield "occupations_xx.csv" if b"iscoGroup" in content[:1000] else "skills_xx.csv", content


def _check_size(size: int, where: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{where} has {size:,} bytes, and the limit for a taxonomy's table is {MAX_BYTES:,}")


def _read(content: bytes, where: str, needed: tuple[str, ...]) -> Iterator[tuple[int, Row]]:
    """Each row with its line number. The header is the first line that names the needed columns."""
    try:
        text = unicodedata.normalize("NFC", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{where} is not UTF-8 text (byte {error.start}): save it as CSV UTF-8") from None
    lines = io.StringIO(text, newline=None)
    for skipped in range(1, _HEADER_LINES):
        line = lines.readline()[:10_000]
        delimiter = max(",;\t|", key=line.count)
        header = [
            cell.strip().lower() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        ]
        header = [name if _COLUMNS.get(name) in header else _COLUMNS.get(name, name) for name in header]
        if not set(needed) <= set(header):
            continue
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in ([cell.strip() for cell in cells] for cells in reader):
                if any(cells[len(header) :]):
                    raise csv.Error(f"more cells than columns: put quotes around a cell that holds {delimiter!r}")
                if any(cells):
                    yield skipped + reader.line_num, dict(zip(header, cells + [""] * len(header), strict=False))
        except csv.Error as error:
            raise InputError(f"{where}, line {skipped + reader.line_num}: {error}") from None
        return
    raise InputError(f"{where} needs a header line with the columns {' and '.join(needed)}")
