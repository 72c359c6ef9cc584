"""JSON and JSON Lines: one ad, a list, or lists anywhere under a wrapper."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from typing import Any, TextIO

from jobsift.errors import InputError
from jobsift.files import names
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
    elif isinstance(value, dict) and (lists := _lists(value, top)):
        for items in [items for items in lists if has_prose(items)] or lists:
            yield from ads_in(items)
    else:
        yield value


def has_prose(value: Any) -> bool:
    if isinstance(value, str):
        return len(value.split(maxsplit=_PROSE_WORDS)) > _PROSE_WORDS
    if isinstance(value, dict):
        return any(map(has_prose, value.values()))
    return isinstance(value, list) and any(map(has_prose, value))


def _lists(wrapper: dict[str, Any], top: bool) -> list[list[Any]]:
    """The lists of ads under an object. One that is an ad has lists too, of places or sections, which must not count."""
    if top and (table := _table(wrapper)):
        return [table]
    has_text = any(names.names_text(key) and isinstance(value, str) for key, value in wrapper.items())
    titled = any(names.plain(key) in names.KNOWN for key in wrapper)
    found = []
    for key, value in wrapper.items():
        named = names.plain(key) in names.ADS or key == "@graph"
        if isinstance(value, dict) and top and not has_text:
            found += _lists(value, named or not titled)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            if key == "@graph":
                found.append([node for node in value if has_prose(node) and "JobPosting" in str(node.get("@type"))])
            elif named and (has_prose(value) or (top and not has_text) or any(map(names.names_text, value[0]))):
                found.append(value)
            elif top and not has_text and (not titled or len(value[0]) > 3) and _looks_like_ads(value):
                found.append(value)
        elif named and top and isinstance(value, list) and not has_text:
            found.append(value)  # texts, or an empty page of results
    return found


def _looks_like_ads(items: list[Any]) -> bool:
    return has_prose(items) or any(map(names.names_text, items[0]))


def _table(wrapper: dict[str, Any]) -> list[Any] | None:
    """The rows of a table that is not a list of objects: ads by id, or one of Pandas' layouts."""
    if isinstance(wrapper.get("columns"), list) and isinstance(wrapper.get("data"), list):
        rows = wrapper["data"]
        if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, wrapper["columns"]), row, strict=False)) for row in rows]
    values = list(wrapper.values())
    if values and all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        if any(names.plain(key) in names.TEXT and value and type(value[0]) is str for key, value in wrapper.items()):
            return [dict(zip(wrapper, row, strict=True)) for row in zip(*values, strict=True)]
    if not values or not all(isinstance(value, dict) and value for value in values):
        return None
    if any(map(names.names_text, wrapper)) or all(key.isdigit() for key in values[0]):
        if all(value.keys() == values[0].keys() for value in values) and any(map(str.isdigit, "".join(values[0]))):
            return [{column: cells[row] for column, cells in wrapper.items()} for row in values[0]]
    elif len(values) > 1 and all(len(value.keys() & values[0].keys()) * 2 >= len(value) for value in values):
        if _looks_like_ads(values) and not _lists(values[0], top=False):
            return [{"id": key} | value for key, value in wrapper.items()]
    return None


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
            ads = list(ads_in(value, top=isinstance(value, dict) and not _is_record(value)))
            paged = paged or len(ads) != 1 or ads[0] is not value
            yield from (_entry(place, ad) for ad in ads)


def _is_record(value: dict[str, Any]) -> bool:
    return any(names.plain(key) in names.KNOWN for key in value) and not any(names.plain(k) in names.ADS for k in value)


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
