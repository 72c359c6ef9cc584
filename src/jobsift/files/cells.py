"""The text in one value of a record, whatever its type."""

import ast
import re
from contextlib import suppress
from typing import Any

from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.entries import parse_line
from jobsift.files.markup import clean_text

_WORD = re.compile(r"[^\W\d_]{2,}")
_URL = re.compile(r"(?:https?://|data:)\S+")
_LITERALS = ("['", '["', "b'", 'b"')  # lists and bytes, as Pandas saves them
# What R, Pandas, databases and Excel write for a missing value, and what Excel leaves of a text it took for a formula.
_MISSING = frozenset(("NA", "N/A", "n/a", "NaN", "nan", "<NA>", "None", "NULL", "null", "\\N", "#N/A", "#NV", "[]"))
_DESTROYED = frozenset(("#NAME?", "#VALUE!", "#WERT!", "#REF!", "#BEZUG!", "#ERROR!"))


def text_of(value: Any, mostly_plain: bool = False) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace") if b"\0" not in value else None
    if isinstance(value, str):
        if value in _MISSING:
            return ""
        if value in _DESTROYED:
            raise InputError(f"a spreadsheet took a text for a formula, and left only {value}: export it again")
        if value.startswith(('{"', '[{"')) and not mostly_plain:
            with suppress(InputError):
                return text_of(parse_line(value))
        if value.startswith(_LITERALS) and value[-1] in "]'\"" and len(value) < 100_000 and not mostly_plain:
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                return text_of(ast.literal_eval(value))
        return clean_text(value, mostly_plain=mostly_plain)
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    if isinstance(value, dict):  # a section: its heading and its prose
        texts = {names.plain(key): text_of(item) for key, item in value.items()}
        if any(len(text.split()) >= 5 or key in names.TEXT or key == "value" for key, text in texts.items()):
            kept = (text for key, text in texts.items() if key in names.TITLE | names.TEXT or " " in text)
            return "\n".join(kept)
    return ""


def count_words(value: Any) -> int:
    if not value or (isinstance(value, str) and value.startswith(('{"', "{'", "[{"))):  # data, saved as text
        return 0
    try:
        return len(words_in(text_of(value)))
    except InputError:
        return 0


def is_code(value: Any) -> bool:
    """Whether this is a number, a date or a link, written as text."""
    return isinstance(value, str) and any(map(str.isalnum, value)) and not _WORD.search(_URL.sub("", value[:200]))


def words_in(text: str) -> list[str]:
    return _WORD.findall(_URL.sub("", text))
