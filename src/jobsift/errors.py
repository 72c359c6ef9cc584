"""The errors that jobsift raises on purpose. Their messages are written for users."""

from collections.abc import Iterator
from contextlib import contextmanager


class JobsiftError(Exception):
    """Something the user can put right."""


class InputError(JobsiftError, ValueError):
    """A file, record or argument cannot be used."""


class ModelError(JobsiftError):
    """A model folder is missing, damaged or from a newer jobsift."""


class MissingExtraError(JobsiftError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap late imports, so that a missing package gives the install line."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{purpose} needs the package {error.name}. In your jobsift checkout, run: pip install ".[{extra}]"'
        ) from error
