"""Which columns hold the ad and its id, and how a record becomes an ad."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.cells import count_words, is_code, text_of, words_in
from jobsift.files.entries import DECODER, Record

# The keys that lead to a value in a nested record. Keys may have dots of their own.
Field = tuple[str, ...]
_GARBLED = re.compile("Ã[¤¶¼Ÿ©„–œ]|â€")
_PROSE_WORDS = 15
_RESULT_FIELDS = ("sections", "skills", "facts")


class ColumnError(InputError):
    """No column holds ad text, or a named one is missing."""


@dataclass(frozen=True)
class Columns:
    """The choice for one table."""

    text_fields: tuple[Field, ...]
    id_field: Field | None = None
    note: str = ""
    # Where we chose, the keys whose values we saw. Others may yet turn out to hold a part of the ad.
    judged: frozenset[str] | None = None

    @property
    def text(self) -> tuple[str, ...]:
        return tuple(map(".".join, self.text_fields))

    @property
    def id(self) -> str | None:
        return ".".join(self.id_field) if self.id_field else None

    def to_ad(self, record: Record) -> Ad:
        """The ad in a record: its text joined and cleaned, and every other value in `meta`."""
        ad = Ad(id=_as_id(_get(record, self.id_field)) if self.id_field else None, meta=dict(record))
        if self.id_field and names.plain(self.id) == "id":
            _remove(ad.meta, self.id_field)
        if _has_own_meta(record):
            ad.meta = {key: value for key, value in ad.meta.items() if key != "meta"} | record["meta"]
        if is_result(record):
            ad.meta = {key: value for key, value in record.items() if key not in Ad.__struct_fields__} | _meta(record)
            if self.text_fields == (("text",),):
                ad.text = record["text"] if isinstance(record.get("text"), str) else None
                ad.error = None if ad.text else str(record.get("error") or "the record has no text")
                return ad
        try:
            parts = {field: _part(record, field) for field in self._fields(record)}
        except InputError as error:
            ad.error = str(error)
            return ad
        if self.judged is not None and len(parts) > 1:
            parts = _without_repeats(parts)
        for field in parts:
            _remove(ad.meta, field)
        ad.text = "\n\n".join(part for part in parts.values() if part and not part.isspace())
        if not ad.text:
            ad.error = f"the ad has no text in {', '.join(self.text)}"
        return ad

    def _fields(self, record: Record) -> Sequence[Field]:
        if self.judged is None or record.keys() <= self.judged:
            return self.text_fields
        unseen = _leaves({key: value for key, value in record.items() if value and key not in self.judged})
        parts = [(field, value) for field, value in unseen if names.names_text(_own_name(field))]
        return [*self.text_fields, *(field for field, value in parts if count_words(value) >= _least_words(field))]


def is_result(record: Record) -> bool:
    """Whether this is in jobsift's own record format, in which offsets point into the text as it stands."""
    if "text" not in record:
        return False
    spans = [record[key] for key in _RESULT_FIELDS if key in record]
    if any(isinstance(found, list) and found and isinstance(found[0], dict) and "start" in found[0] for found in spans):
        return True
    return ("sections" in record or "facts" in record) and not any(spans)


def _has_own_meta(record: Record) -> bool:
    return isinstance(record.get("text"), str) and isinstance(record.get("meta"), dict)


def choose_columns(sample: Sequence[Record], text: Sequence[str] | None = None, id: str | None = None) -> Columns:
    """Look at some records, and take the named columns, or else all that hold a part of the ad."""
    values: dict[Field, list[Any]] = {}
    for record in sample:
        if is_result(record) and not (text or id):
            record = {"id": record.get("id"), "text": record["text"]}
        elif _has_own_meta(record) and not (text or id):
            record = record | {"meta": True}
        for field, value in _leaves(record):
            values.setdefault(field, []).append(value)
    id_field = _find(id, values, "--id") if id else _choose_id(values)
    left: list[Field] = []
    if text:
        taken = _find_all([text] if isinstance(text, str) else text, values)
    elif {("text",), ("skills_required",), ("duplicate_of",)} <= values.keys():  # our own CSV
        taken = [("text",)]
    else:
        taken, left = _choose_text(values, len(sample))
    note = f"text from {_listed(taken)}" + (f", id from {_listed([id_field])}" if id_field else "")
    if left:
        note += f"; left in meta: {_listed(left)} (to add: --text {_quoted([*taken, *left])})"
    if any(isinstance(value, str) and _GARBLED.search(value) for field in taken for value in values[field]):
        note += '; some text is garbled in the file ("Ã¤" for "ä"), and is kept as it is'
    judged = {field[0] for field, found in values.items() if any(found)} | {field[0] for field in taken}
    return Columns(tuple(taken), id_field, note, None if text else frozenset(judged))


def _choose_text(values: dict[Field, list[Any]], rows: int) -> tuple[list[Field], list[Field]]:
    """The columns to take, and those with prose that is too little to be part of the ad."""
    words: dict[Field, int] = {}
    sure: set[Field] = set()
    for field, found in values.items():
        counts = [count for count in map(count_words, found) if count]
        if 2 * len(counts) < sum(map(is_code, found)) and not names.names_text(_own_name(field)):
            continue  # ids, dates or links, among which a row has slipped
        if counts and sum(counts) >= _least_words(field) * len(counts) / (3 if len(values) == 1 else 1):
            words[field] = sum(counts)
            if names.names_text(_own_name(field)) and sum(counts) >= _PROSE_WORDS * len(counts):
                sure.add(field)  # however few rows fill it
    if not words:
        # All rows may be empty. Each then gets its own error, and keeps its other values.
        if named := [field for field in values if names.plain(field) in names.TEXT]:
            return named, []
        raise ColumnError(
            f"found {rows:,} {'record' if rows == 1 else 'records'} but no ad text, only short values in "
            f"{_listed(list(values))}; if the ad is in one of these, name it with --text"
        )
    total = sum(words.values())
    taken = [field for field, count in words.items() if field in sure or count >= _least_share(field) * total]
    ranks = {field: names.rank(_own_name(field)) for field in taken or words}
    if ranks.get(longest := max(words, key=words.__getitem__)) is None:
        ranks[longest] = names.MAIN_RANK
    taken = sorted(ranks, key=lambda field: math.inf if (rank := ranks[field]) is None else rank)
    return taken, [field for field in words if field not in taken]


def _least_words(field: Field) -> int:
    """How long a column's values must be. Shorter ones are codes, names or categories."""
    name = _own_name(field)
    if name in names.TEXT and len(field) == 1:
        return 1
    if names.NO_PART.search(name) or name in names.TITLE:
        return 40
    if names.names_text(name) or names.MAYBE_PART.search(name):
        return 3
    return 6 if names.MAYBE_TEXT.search(name) else _PROSE_WORDS


def _least_share(field: Field) -> float:
    name = _own_name(field)
    if names.names_text(name):
        return 0.02
    return 0.05 if names.MAYBE_PART.search(name) else 0.1


def _own_name(field: Field) -> str:
    """The name that tells what a field holds: "qualifications" for qualifications.text."""
    last = names.plain(field[-1])
    return names.plain(field[-2]) if len(field) > 1 and last in ("text", "html", "value", "rendered") else last


def _choose_id(values: dict[Field, list[Any]]) -> Field | None:
    by_name = {names.plain("".join(field)): field for field in reversed(values)}
    for field in (by_name[name] for name in names.ID if name in by_name):
        ids = [found for found in map(_as_id, values[field]) if found]
        # Reposts share an id, but one that most rows share is not the ad's.
        if ids and (names.plain("".join(field)) == "id" or len(set(ids)) * 3 >= len(ids)):
            return field
    return None


def _find_all(wanted: Sequence[str], values: dict[Field, list[Any]]) -> list[Field]:
    """The command splits its list at every comma, also at one in a column's name: "Tasks, duties"."""
    with_commas = {names.plain(field): field for field in values if "," in field[-1]}
    for end in range(len(wanted), 1, -1):
        if field := with_commas.get(names.plain("".join(wanted[:end]))):
            return [field, *_find_all(wanted[end:], values)]
    return [_find(wanted[0], values, "--text"), *_find_all(wanted[1:], values)] if wanted else []


def _find(name: str, values: dict[Field, list[Any]], option: str) -> Field:
    """The column that a user means: by its exact name, or else in any letter case or by its last keys."""
    wanted = names.plain(name.rpartition("[].")[2])
    for matches in (
        [field for field in values if ".".join(field) == name],
        [field for field in values if names.plain("".join(field)) == wanted],
        [field for field in values if any(names.plain("".join(field[n:])) == wanted for n in range(1, len(field)))],
    ):
        if len(matches) == 1:
            return matches[0]
    raise ColumnError(f"{option} must name a column, got {name!r}; the columns are {_listed(list(values))}")


def _leaves(record: Record, above: Field = ()) -> Iterator[tuple[Field, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _get(record: Any, field: Field) -> Any:
    for depth, key in enumerate(field):
        if not isinstance(record, dict):
            # In XML an element is a list when it repeats, and a text when it has no attributes.
            if isinstance(record, list):
                return [_get(item, field[depth:]) for item in record]
            return record if field[depth:] == ("text",) else None
        record = record.get(key)
    return record


def _remove(meta: Record, field: Field) -> None:
    key = field[0]
    if len(field) == 1:
        meta.pop(key, None)
    elif isinstance(meta.get(key), dict):
        meta[key] = dict(meta[key])
        _remove(meta[key], field[1:])


def _part(record: Record, field: Field) -> str:
    # In jobsift's own column, labels made elsewhere must keep their offsets, so a few stars change nothing.
    text = text_of(_get(record, field), mostly_plain=field == ("text",))
    if "html" in names.plain(field[-1]) and "    " in text:  # its tags were stripped, and their indentation left
        return "\n".join(filter(None, map(str.strip, re.split(r"\s{4,}", text))))
    return text


def _without_repeats(parts: dict[Field, str]) -> dict[Field, str]:
    """Many APIs give the ad as HTML and as text, or whole and in parts. Of two alike, the first stays."""
    pairs = {field: set(pairwise(words_in(text.lower()))) for field, text in parts.items()}
    kept = dict(parts)
    for field in reversed(parts):
        own = pairs[field]
        if own and any(other != field and len(own & pairs[other]) >= 0.95 * len(own) for other in kept):
            del kept[field]
    return kept


def _as_id(value: Any) -> str | None:
    if value is None or value != value or isinstance(value, dict | list):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value) or None


def _meta(record: Record) -> Record:
    meta = record.get("meta")
    if isinstance(meta, str):  # as in Parquet
        with suppress(ValueError):
            meta = DECODER.decode(meta)
    return meta if isinstance(meta, dict) else {} if meta is None else {"meta": meta}


def _listed(fields: Sequence[Field]) -> str:
    return ", ".join(".".join(field)[:60] for field in fields[:40]) + (", ..." if len(fields) > 40 else "")


def _quoted(fields: Sequence[Field]) -> str:
    joined = ",".join(map(".".join, fields))
    return joined if re.fullmatch(r"[\w.,-]+", joined) else f'"{joined}"'
