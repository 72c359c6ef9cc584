"""The `jobsift` command. Each module adds its subcommands and imports its heavy parts only when they run."""

import sys
from importlib import import_module

from jobsift.cli.app import app
from jobsift.cli.terminal import say
from jobsift.errors import JobsiftError

__all__ = ["app", "main"]

# In the order of the help page.
_MODULES = (
    "analyze", "top", "find", "report", "link", "serve", "plot",
    "review", "train", "train_teacher", "train_window", "train_syntax", "evaluate",
)  # fmt: skip
for _module in _MODULES:
    import_module(f"{__name__}.{_module}")


def main() -> None:
    try:
        app()
    except (JobsiftError, OSError) as error:
        say(f"jobsift: {error}")
        sys.exit(1)
