"""What the readers of tables and feeds give: entries, each with its place in the file."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from jobsift.errors import InputError, JobsiftError
from jobsift.files.limits import MAX_DEPTH, TOO_DEEP, check_depth
from jobsift.files.streams import WRONG_ENCODING, check_decoded

Record = dict[str, Any]
# Python writes NaN for a missing value, and scrapers leave raw tabs in strings.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


class Entry(NamedTuple):
    """A record, a line of JSON that is still to be parsed, or the reason that there is neither."""

    place: str
    content: Record | str | InputError

    def record(self) -> Record:
        if isinstance(self.content, InputError):
            raise self.content
        return as_record(parse_line(self.content)) if isinstance(self.content, str) else self.content


def parse_line(line: str) -> Any:
    try:
        value = DECODER.decode(check_decoded(line))
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError):
            raise InputError(f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from None
        raise InputError(str(error)) from None
    if line.count("{") + line.count("[") > MAX_DEPTH:
        check_depth(value)
    return value


def as_record(value: Any) -> Record:
    if isinstance(value, str) and value.startswith('{"'):  # JSON that was encoded twice
        value = parse_line(value)
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise InputError(f"an ad must be a JSON object or a text, got {json.dumps(value)[:40]}")
    return value


def until_failure(entries: Iterator[Entry]) -> Iterator[Entry]:
    """Keep what was read before a file broke off, and end with an entry that says where."""
    place = ""
    try:
        for entry in entries:
            place = entry.place
            yield entry
    except Exception as error:
        yield Entry(f"after {place}" if place else "", failure(error))


def failure(error: Exception) -> InputError:
    """Say why a file cannot be read. On a damaged one, the formats' libraries raise whatever they like."""
    if isinstance(error, JobsiftError):
        return InputError(str(error))
    if isinstance(error, UnicodeError):
        return InputError(WRONG_ENCODING)
    if isinstance(error, RecursionError):
        return InputError(TOO_DEEP)
    if isinstance(error, OSError) and error.strerror:
        return InputError(error.strerror)
    cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return InputError(f"the file is damaged or cut off, and cannot be read on: {cause}")
