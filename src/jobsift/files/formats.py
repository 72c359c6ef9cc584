"""Which format a file has, by its first bytes and its name."""

import re
from pathlib import PurePath

from jobsift.errors import InputError
from jobsift.files import names

COMPRESSED = (".gz", ".xz", ".zst", ".zstd", ".bz2")
FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".json", ".jsonld"), "json"),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl"), "jsonl"),
    **dict.fromkeys((".xml", ".rss", ".atom"), "xml"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    ".pdf": "pdf",
    ".docx": "docx",
    ".txt": "text",
}
# These may well hold ads, so they get an error record where an image or a style sheet is skipped.
UNREADABLE = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx or CSV"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "save it as .docx"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".rar"), "unpack it, and name the folder"),
    **dict.fromkeys((".mht", ".mhtml", ".eml", ".msg"), "save it as HTML or text"),
    **dict.fromkeys((".dta", ".sav", ".rds", ".sqlite", ".db", ".feather", ".pkl"), "export it as CSV or Parquet"),
}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[[\s\[]*"(?:[^"\\]|\\.)*+"\s*[,\]]')
_HTML = re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE)
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|rss|feed|source>|jobs\b)")
_FRAGMENT = re.compile(r"\s*<(?:p|div|h\d|ul|body|section|article)[\s>]", re.IGNORECASE)


def suffix_of(name: str) -> str:
    """The suffix that names the format: ".csv" for "Ads.CSV.gz"."""
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in COMPRESSED else path.suffix


def binary_format(name: str, head: bytes) -> str | None:
    """The format, unless it is a kind of text."""
    suffix = suffix_of(name)
    named = FORMATS.get(suffix)
    if head.startswith(b"PAR1") and b"\x15" in head[4:5]:
        return "parquet"
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if suffix in UNREADABLE:
        raise InputError(f"jobsift does not read {suffix} files: {UNREADABLE[suffix]}")
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this Office file has a password or an old format: save it as plain .xlsx or .docx")
    if head.startswith(b"PK\x03\x04"):
        if named not in ("xlsx", "docx"):
            named = "xlsx" if b"xl/" in head else "docx" if b"word/" in head else None
        if named is None:
            raise InputError(f"this is a zip archive: {UNREADABLE['.zip']}")
    return named if named in ("xlsx", "docx", "parquet", "pdf") else None


def text_format(name: str, head: str) -> str:
    named = FORMATS.get(suffix_of(name), "text")
    if named in ("csv", "json", "jsonl") and _HTML.match(head.lstrip()):
        raise InputError("this is a web page under another name: did the download fail? If not, rename it to .html")
    if named != "text":
        return named
    # Standard input has no name, and Excel saves its "Unicode Text" tables as .txt.
    if _JSON.match(head):
        return "json"
    if head.lstrip().startswith("<") and (_HTML.search(head, 0, 2000) or _FRAGMENT.match(head)):
        return "html"
    if _XML.match(head):
        return "xml"
    return "csv" if _has_header(head) else "text"


def _has_header(head: str) -> bool:
    """Whether one of the first lines names columns, a text column among them."""
    for number, line in enumerate(head.splitlines()[:5]):
        cells = re.split("[,;\t]" if number == 0 or "," not in line else "[;\t]", line)
        if len(cells) < 2 or any(len(cell.split()) > 5 or cell.startswith(" ") for cell in cells):
            continue
        if any(map(names.names_text, cells)) and (
            sum(names.plain(cell) in names.KNOWN for cell in cells) > 1 or (number == 0 and len(cells) > 2)
        ):
            return True
    return False
