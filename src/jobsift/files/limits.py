"""How much the readers accept. Past a limit they refuse, and say which."""

from typing import Any

from jobsift.errors import InputError

MB = 2**20
MAX_ROW = 10_000_000  # characters in one line or cell
MAX_DOCUMENT = 50 * MB  # a page, PDF, DOCX or text file
MAX_IN_MEMORY = 1024 * MB  # an unpacked workbook, or Parquet that is not a plain file
MAX_PAGES = 200
MAX_DEPTH = 64  # of JSON and XML
MAX_HTML_DEPTH = 2000  # generous, as unclosed tags count
# Real ads shrink 3 to 10 times. Below FREE_EXPANSION any ratio is harmless.
MAX_RATIO = 500
FREE_EXPANSION = 32 * MB

TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit"
TOO_LONG = f"longer than {MAX_ROW:,} characters, which is the limit for a row"


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_RATIO * packed):
        raise InputError(
            f"unpacks to over {MAX_RATIO} times its size, which is the limit against compression bombs; "
            "if you trust it, unpack it yourself"
        )


def check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)]
        if not containers:
            return
        level = [child for container in containers for child in container]
    raise InputError(TOO_DEEP)
