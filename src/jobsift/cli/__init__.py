"""The `jobsift` command. Each module adds its subcommands and imports its heavy parts only when they run."""

import pkgutil
import sys
from importlib import import_module

from jobsift.cli.app import app
from jobsift.cli.terminal import say
from jobsift.errors import JobsiftError

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def main() -> None:
    try:
        app()
    except (JobsiftError, OSError) as error:
        say(f"jobsift: {error}")
        sys.exit(1)
