"""JSON and JSON Lines: one ad, a list, or lists anywhere under a wrapper."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any, TextIO

from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.entries import DECODER, Entry, as_record, parse_line
from jobsift.files.limits import MAX_ROW, MB, TOO_LONG, check_depth
from jobsift.files.streams import Content, check_decoded, lines_of
from jobsift.files.wrappers import ads_in, has_prose

# A smaller document is parsed at once, which lets us weigh all its parts. A larger one is streamed.
WHOLE = 16 * MB
_SPACE = re.compile(r"\s*")
_BLOCK = 2**16
_LONE_ADS = 200
_INVALID = "not valid JSON, and cannot be read on"
_CUT_OFF = "the JSON is cut off"
_TOKEN = re.compile(r"[^\s,:]")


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


def _is_object(line: str) -> bool:
    try:
        return isinstance(parse_line(line), dict)
    except InputError:
        return False


def _read_lines(text: TextIO) -> Iterator[Entry]:
    # Lines may be whole replies of an API, and the first a failed one. If not, parsing is left to the workers.
    paged, lone_ads = False, 0
    for number, line in enumerate(lines_of(text), 1):
        place = f"line {number}"
        if line is None:
            yield Entry(place, InputError(TOO_LONG))
        elif line.isspace():
            continue
        elif lone_ads >= _LONE_ADS and not paged:
            yield Entry(place, line.lstrip("\ufeff"))
        else:
            try:
                value = parse_line(line.lstrip("\ufeff"))
            except InputError as error:
                yield Entry(place, error)
                continue
            ads = list(ads_in(value))
            paged = paged or len(ads) != 1 or ads[0] is not value
            lone_ads += has_prose(value)
            yield from (_entry(place, ad) for ad in ads)


def _read_document(text: TextIO) -> Iterator[Entry]:
    start = check_decoded(text.read(WHOLE))
    numbers = count(1)
    if len(start) == WHOLE:
        yield from (_entry(f"record {next(numbers)}", ad) for ad in _stream(start, text))
        return
    position = _after_space(start, 0)
    while position < len(start):  # jq and some scrapers write one value after another
        try:
            value, end = DECODER.raw_decode(start, position)
        except json.JSONDecodeError as error:
            yield from (_entry(f"record {next(numbers)}", ad) for ad in _salvage(start[position:], text))
            cause = f"{_INVALID}: {error.msg.removesuffix(' at')} at column {error.colno}"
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
    with suppress(InputError):
        yield from _stream(start, rest)


def _stream(start: str, rest: TextIO) -> Iterator[Any]:
    """The ads in the document's outermost lists, one at a time.

    ijson would do this, but gives up the whole file at a NaN, a 64-bit id or half an emoji.
    """
    window = _Window(start, rest)
    key, found, depth = "ads", False, 0
    while sign := window.peek():
        if sign == "[":
            wanted, waiting = names.plain(key) in names.ADS, []
            for item in window.items():
                waiting.append(item)
                if wanted := wanted or has_prose(item):
                    found = True
                    yield from ads_in(waiting)
                    waiting = []
        elif sign in "{}":
            if sign == "{" and not depth:
                with suppress(InputError):  # one of many values in a row, unless it is too long for that
                    yield from ads_in(window.value())
                    found = True
                    continue
            depth += 1 if sign == "{" else -1
            window.position += 1
        else:
            key = str(window.value())[:100]
    if depth or not found:
        raise InputError(_CUT_OFF if depth else f"JSON of over {WHOLE // MB} MB must have its ads in a list")


class _Window:
    """A stretch of a long JSON text, from which the standard decoder takes one value after another."""

    def __init__(self, start: str, rest: TextIO) -> None:
        self._text, self._rest = start, rest
        self.position = 0

    def peek(self) -> str:
        """The next character that is not a separator, or "" at the end."""
        while not (token := _TOKEN.search(self._text, self.position)):
            self.position = len(self._text)
            if not self._extend():
                return ""
        self.position = token.start()
        return token[0]

    def items(self) -> Iterator[Any]:
        self.position += 1
        while (sign := self.peek()) != "]":
            if not sign:
                raise InputError(_CUT_OFF)
            yield self.value()
        self.position += 1

    def value(self) -> Any:
        if len(self._text) - self.position < _BLOCK:  # a number that is cut short would still decode
            self._extend()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self.position)
            except json.JSONDecodeError as error:
                if len(self._text) - self.position > MAX_ROW or not self._extend():
                    raise InputError(f"{_INVALID}: {error.msg.removesuffix(' at')}, or {TOO_LONG}") from None
                continue
            if end - self.position > MAX_ROW:
                raise InputError(TOO_LONG)
            check_depth(value)
            self.position = end
            return value

    def _extend(self) -> bool:
        if more := check_decoded(self._rest.read(16 * _BLOCK)):
            self._text, self.position = self._text[self.position :] + more, 0
        return bool(more)
