"""Where the ads are in a JSON value: APIs and exports wrap them in many ways."""

from collections.abc import Iterator
from typing import Any

from jobsift.files import names
from jobsift.files.columns import is_result

_PROSE_WORDS = 20


def ads_in(value: Any, *, top: bool = True) -> Iterator[Any]:
    """The ads in a JSON value, which may be one itself."""
    if isinstance(value, list):
        if len(value) > 1 and all(isinstance(row, list) for row in value) and _is_header(value[0]):
            value = _by_columns({"columns": value[0], "data": value[1:]})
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


def _is_header(row: list[Any]) -> bool:
    return all(isinstance(cell, str) for cell in row) and any(names.plain(cell) in names.TEXT for cell in row)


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
    own = [{key: value for key, value in ad.items() if isinstance(value, str)} for ad in ads]
    if not (_are_ads(own) or (len(ads) > 1 and _are_ads(ads))) or _lists(ads[0], top=False):
        return []
    return [{"id": key} | ad for key, ad in wrapper.items()]
