"""JSON and JSON Lines: one ad, a list, or lists anywhere under a wrapper."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from typing import Any, TextIO

from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.columns import is_result
from jobsift.files.entries import DECODER, Entry, as_record, parse_line
from jobsift.files.limits import MAX_DEPTH, MB, TOO_DEEP, TOO_LONG, check_depth
from jobsift.files.streams import Content, check_decoded, lines_of

# A smaller document is parsed at once, which lets us weigh all its parts. A larger one is streamed.
WHOLE = 16 * MB
_PROSE_WORDS = 20
_SPACE = re.compile(r"\s*")


def read_json(content: Content, encoding: str | None, *, lines: bool) -> Iterator[Entry]:
    """`lines` is what the file's name says. Its content has the last word."""
    text = content.text(encoding)
    head = content.head_text(encoding)
    start = [line for line in re.split("[\r\n]+", head.strip(), maxsplit=3)[:3] if line.strip()]
    if start and start[0].strip() in ("[", "{"):
        lines = False
    elif len(start) > 1 and head.lstrip()[0] != "[":
        lines = lines or any(_is_object(line) for line in start if not line[0].isspace())
    return _read_lines(text) if lines else _read_document(text)


def ads_in(value: Any, *, top: bool = True) -> Iterator[Any]:
    """The ads in a JSON value, which may be one itself."""
    if isinstance(value, list):
        for item in value:
            yield from ads_in(item, top=False)
        return
    lists = _lists(value, top) if isinstance(value, dict) and not is_result(value) else []
    if lists and has_prose(value):  # then the ads are where the prose is, which may be outside all lists
        lists = [items for items in lists if has_prose(items)]
    for items in lists:
        yield from ads_in(items)
    if not lists:
        yield value


def has_prose(value: Any) -> bool:
    if isinstance(value, str):
        return len(value.split(maxsplit=_PROSE_WORDS)) > _PROSE_WORDS
    if isinstance(value, dict):
        return any(map(has_prose, value.values()))
    return isinstance(value, list) and any(map(has_prose, value))


def _lists(wrapper: dict[str, Any], top: bool) -> list[list[Any]]:
    """The lists of ads under an object. An ad has lists too, of places or sections, which must not count."""
    if top and (table := _by_columns(wrapper) or _by_ids(wrapper)):
        return [table]
    if isinstance(graph := wrapper.get("@graph"), list):
        return [[node for node in graph if isinstance(node, dict) and "JobPosting" in str(node.get("@type"))]]
    may_wrap = top and not any(
        names.names_text(key) or has_prose(value) for key, value in wrapper.items() if isinstance(value, str | None)
    )
    titled = any(names.plain(key) in names.KNOWN for key in wrapper)
    found = []
    for key, value in wrapper.items():
        named = names.plain(key) in names.ADS
        if isinstance(value, dict) and may_wrap:
            found += _lists(value, named or not titled)
        elif isinstance(value, list) and (named or not names.names_text(key)):
            # Sections have a heading and a text, and an ad has more.
            unnamed = may_wrap and _are_ads(value) and (not titled or len(value[0]) > 3)
            if unnamed or (named and (may_wrap or _are_ads(value))):
                found.append(value)
    return found


def _are_ads(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict) and (has_prose(items) or any(map(names.names_text, items[0])))


def _by_columns(wrapper: dict[str, Any]) -> list[Any]:
    """The rows of a table in one of the layouts that Pandas writes."""
    columns, data = wrapper.get("columns"), wrapper.get("data")
    if isinstance(columns, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, columns), row, strict=False)) for row in data]
    text = next((cells for key, cells in wrapper.items() if names.plain(key) in names.TEXT), None)
    if not isinstance(text, dict | list) or not text:
        return []
    rows = list(text) if isinstance(text, dict) else range(len(text))
    alike = all(type(cells) is type(text) and len(cells) == len(text) for cells in wrapper.values())
    if not alike or any(isinstance(text[row], dict | list) or names.plain(row) in names.KNOWN for row in rows):
        return []
    return [{column: cells[row] for column, cells in wrapper.items()} for row in rows]


def _by_ids(wrapper: dict[str, Any]) -> list[Any]:
    """The ads of an object that has them under their ids."""
    ads = list(wrapper.values())
    if not ads or not all(isinstance(ad, dict) and 2 * len(ad.keys() & ads[0].keys()) >= len(ad) for ad in ads):
        return []
    if any(names.plain(key) in names.ADS or names.rank(key) is not None for key in wrapper if key.isalpha()):
        return []  # the parts of one ad, or a further wrapper
    if not _are_ads(ads) or _lists(ads[0], top=False):
        return []
    return [{"id": key} | ad for key, ad in wrapper.items()]


def _is_object(line: str) -> bool:
    try:
        return isinstance(parse_line(line), dict)
    except InputError:
        return False


def _read_lines(text: TextIO) -> Iterator[Entry]:
    paged = None  # whether the lines are whole replies of an API. If not, parsing is left to the workers.
    for number, line in enumerate(lines_of(text), 1):
        place = f"line {number}"
        if line is None:
            yield Entry(place, InputError(TOO_LONG))
        elif line.isspace():
            continue
        elif paged is False:
            yield Entry(place, line.lstrip("\ufeff"))
        else:
            try:
                value = parse_line(line.lstrip("\ufeff"))
            except InputError as error:
                yield Entry(place, error)
                continue
            ads = list(ads_in(value))
            paged = paged or len(ads) != 1 or ads[0] is not value
            yield from (_entry(place, ad) for ad in ads)


def _read_document(text: TextIO) -> Iterator[Entry]:
    start = text.read(WHOLE)
    numbers = count(1)
    if len(start) == WHOLE:
        yield from (_entry(f"record {next(numbers)}", ad) for ad in _stream(start, text))
        return
    check_decoded(start)
    position = _after_space(start, 0)
    while position < len(start):  # jq and some scrapers write one value after another
        try:
            value, end = DECODER.raw_decode(start, position)
        except json.JSONDecodeError as error:
            yield from (_entry(f"record {next(numbers)}", ad) for ad in _salvage(start[position:], text))
            cause = f"not valid JSON, and cannot be read on: {error.msg.removesuffix(' at')} at column {error.colno}"
            yield Entry(f"line {error.lineno}", InputError(cause))
            return
        check_depth(value)
        yield from (_entry(f"record {next(numbers)}", ad) for ad in ads_in(value))
        position = _after_space(start, end)


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _entry(place: str, ad: Any) -> Entry:
    try:
        return Entry(place, as_record(ad))
    except InputError as error:
        return Entry(place, error)


def _salvage(start: str, rest: TextIO) -> Iterator[Any]:
    """The ads before the fault in a broken document."""
    try:
        yield from _stream(start, rest)
    except InputError:
        return


def _stream(start: str, rest: TextIO) -> Iterator[Any]:
    """The ads in the document's outermost lists, one at a time."""
    import ijson

    pieces = chain((start[at : at + 2**16] for at in range(0, len(start), 2**16)), iter(lambda: rest.read(2**16), ""))
    events = ijson.basic_parse(ijson.from_iter(map(str.encode, pieces)), use_float=True)
    key, found, depth = "ads", False, 0
    try:
        for event, value in events:
            depth += (event == "start_map") - (event == "end_map")
            if depth > MAX_DEPTH:
                raise InputError(TOO_DEEP)
            if event == "map_key":
                key = value
            elif event == "start_array":
                wanted, waiting = names.plain(key) in names.ADS, []
                for item in _items(events):
                    waiting.append(item)
                    if wanted := wanted or (isinstance(item, dict) and has_prose(item)):
                        found = True
                        yield from ads_in(waiting)
                        waiting = []
    except ijson.JSONError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"not valid JSON, and cannot be read on: {cause} (NaN is not JSON either)") from None
    if not found:
        raise InputError(f"JSON of over {WHOLE // MB} MB must hold a list of ads, or be JSON Lines named .jsonl")


def _items(events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    from ijson import ObjectBuilder

    builder, depth = ObjectBuilder(), 0
    for event, value in events:
        depth += (event in ("start_map", "start_array")) - (event in ("end_map", "end_array"))
        if depth < 0:
            return
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        builder.event(event, value)
        if depth == 0:
            yield builder.value
            builder = ObjectBuilder()
