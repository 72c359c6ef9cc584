"""Where the ads are in a JSON value: APIs and exports wrap them in many ways."""

import re
from collections.abc import Iterator
from typing import Any

from jobsift.files import names
from jobsift.files.columns import is_result

_PROSE_WORDS = 20
_ID_LIKE = re.compile(r"\d|://|\.\w{2,4}$")  # a number, an address or a file's name


def ads_in(value: Any, *, top: bool = True) -> Iterator[Any]:
    """The ads in a JSON value, which may be one itself."""
    if isinstance(value, list):
        for item in _by_rows(value) or value:
            yield from ads_in(item, top=False)
        return
    lists = _lists(value, top) if isinstance(value, dict) and not is_result(value) else []
    if lists and has_prose(value):  # then the ads are where the prose is, which may be outside all lists
        lists = [items for items in lists if has_prose(items)]
    # A list of employers, each with its ads, names the employer only once.
    parent = {} if top or not lists else _labels(value)
    for items in lists:
        for ad in ads_in(items):
            yield ad | {"parent": parent} if parent and isinstance(ad, dict) and "parent" not in ad else ad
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
    if top and (table := _by_columns(wrapper) or _texts_by_ids(wrapper) or _by_ids(wrapper)):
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


def _labels(wrapper: dict[str, Any]) -> dict[str, str]:
    texts = {key: value for key, value in wrapper.items() if isinstance(value, str)}
    return {key: text for key, text in texts.items() if not (names.names_text(key) or has_prose(text))}


def _by_rows(rows: list[Any]) -> list[Any]:
    """The records of a table that is a list of lists, with or without a header."""
    if not rows or not all(isinstance(row, list) for row in rows):
        return []
    first = rows[0]
    if all(isinstance(cell, str) for cell in first) and any(names.plain(cell) in names.TEXT for cell in first):
        return _by_columns({"columns": first, "data": rows[1:]})
    if any(len(row) != len(first) for row in rows) or all(isinstance(cell, dict) or has_prose(cell) for cell in first):
        return []  # pages of ads
    return [{f"column_{number}": cell for number, cell in enumerate(row, 1)} for row in rows]


def _by_columns(wrapper: dict[str, Any]) -> list[Any]:
    """The rows of a table in one of the layouts that Pandas writes."""
    columns, data = wrapper.get("columns"), wrapper.get("data")
    if isinstance(columns, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, columns), row, strict=False)) for row in data]
    text = next((cells for key, cells in wrapper.items() if names.plain(key) in names.TEXT), None)
    if text is None:  # under any other name, a column is known by its row numbers
        numbered = (cells for cells in wrapper.values() if isinstance(cells, dict) and all(map(str.isdigit, cells)))
        text = next(filter(has_prose, numbered), None)
    if not isinstance(text, dict | list) or not text:
        return []
    rows = list(text) if isinstance(text, dict) else range(len(text))
    alike = all(_positions(cells) == _positions(text) for cells in wrapper.values())
    if not alike or any(isinstance(text[row], dict | list) or names.plain(row) in names.KNOWN for row in rows):
        return []
    return [{column: cells[row] for column, cells in wrapper.items()} for row in rows]


def _positions(cells: Any) -> object:
    return cells.keys() if isinstance(cells, dict) else len(cells) if isinstance(cells, list) else None


def _texts_by_ids(wrapper: dict[str, Any]) -> list[Any]:
    """The ads of an object that maps ids to texts, which must not be joined as if they were one ad's parts."""
    for key, text in wrapper.items():
        names_part = names.rank(key) is not None or names.MAYBE_TEXT.search(names.plain(key))
        if not isinstance(text, str | None) or not _ID_LIKE.search(key) or (names_part and key.isidentifier()):
            return []
    if 2 * sum(map(has_prose, wrapper.values())) <= len(wrapper):
        return []
    return [{"id": key, "text": text} for key, text in wrapper.items()]


def _by_ids(wrapper: dict[str, Any]) -> list[Any]:
    """The ads of an object that has them under their ids."""
    ads = list(wrapper.values())
    if not ads or not all(isinstance(ad, dict) and 2 * len(ad.keys() & ads[0].keys()) >= len(ad) for ad in ads):
        return []
    if any(names.plain(key) in names.ADS or names.rank(key) is not None for key in wrapper if key.isalpha()):
        return []  # the parts of one ad, or a further wrapper
    own = [{key: value for key, value in ad.items() if isinstance(value, str)} for ad in ads]
    if not (_are_ads(own) or (len(ads) > 1 and _are_ads(ads))) or _lists(ads[0], top=False):
        return []
    return [{"id": key} | ad for key, ad in wrapper.items()]
