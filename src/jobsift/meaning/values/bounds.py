"""Whether a lone number is a floor ("from", "3+") or a ceiling ("up to")."""

import re
from functools import lru_cache

from jobsift.meaning.values.wording import any_of, whole

_BEFORE = re.compile(
    rf"(?:(?P<floor>{whole(any_of('amount', 'floor'))}|[>≥])|{whole(any_of('amount', 'ceiling'))}|[<≤])"
    rf"(?:[ :=(]|{any_of('amount', 'hedge')})*$"
)
_AFTER = re.compile(
    rf"[ (]*(?:(?P<floor>{whole(any_of('amount', 'open_end'))})|{whole(any_of('amount', 'closed_end'))})"
)
_LONGEST = 32  # characters


def bound(before: str, after: str) -> str | None:
    """Give "floor", "ceiling" or None for a number that stands between these plain texts."""
    match = _bound_before(before[-_LONGEST:]) or _AFTER.match(after)
    return None if match is None else "floor" if match["floor"] else "ceiling"


@lru_cache(maxsize=4096)
def _bound_before(before: str) -> re.Match[str] | None:
    return _BEFORE.search(before)
