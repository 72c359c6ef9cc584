"""A bounded cache for functions of one argument. A hit is one dict lookup, several times cheaper than `lru_cache`."""

from collections.abc import Callable, Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

LIMIT = 1 << 15


class Memo(dict[Key, Result]):
    """Computes what it lacks. When full it starts again, and the common keys are soon back."""

    def __init__(self, compute: Callable[[Key], Result]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Result:
        if len(self) >= LIMIT:
            self.clear()
        result = self[key] = self._compute(key)
        return result


def memoized(compute: Callable[[Key], Result]) -> Callable[[Key], Result]:
    return Memo(compute).__getitem__
