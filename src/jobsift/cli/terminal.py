"""What all commands share for the terminal: text that cannot steer it, messages and progress bars."""

import io
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

SECTION_COLOURS = {"company": "blue", "job": "cyan", "requirements": "yellow", "offer": "green", "other": "magenta"}

# Control characters start escape codes, direction marks reorder what is shown, and surrogates cannot be encoded.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_QUIET_SECONDS = 1.0


def safe(text: str) -> str:
    """The text with its control characters spelled out, as in `\\x1b`. Line breaks and tabs stay."""
    return _HARMFUL.sub(lambda match: ascii(match[0])[1:-1], _LINE_BREAK.sub("\n", text))


def safe_line(text: str) -> str:
    """Like `safe`, on one line."""
    return " ".join(safe(text).split())


def say(message: str) -> None:
    """Tell the user something, apart from the results."""
    print(safe(message), file=sys.stderr)


def console(stderr: bool = False) -> "Console":
    """A console that prints text as it is, so that "[red]" or ":smile:" in an ad stays text."""
    from rich.console import Console

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal or pipe can take an emoji
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


class ProgressBar:
    """A bar on standard error. It shows only on a terminal, and only once the work has taken a second."""

    def __init__(self, description: str, wanted: bool = True) -> None:
        self._description = description
        self._wanted = wanted and sys.stderr.isatty()
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def update(self, count: int, share: float | None) -> None:
        """Show how many items are done, and what share of all that is, if it is known."""
        if self._bar is None:
            if not self._wanted or time.monotonic() - self._started < _QUIET_SECONDS:
                return
            self._bar = self._start()
        self._bar.update(self._bar.task_ids[0], total=None if share is None else 1, completed=share or 0, count=count)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()

    def _start(self) -> "Progress":
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

        bar = Progress(
            TextColumn("{task.description} {task.fields[count]:,}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            console=console(stderr=True),
            transient=True,
            redirect_stdout=False,  # results go there
            refresh_per_second=2,  # drawing takes the cores' time from the work
        )
        bar.add_task(self._description, total=None, count=0)
        bar.start()
        return bar


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar, and give the function to call with each number of items done."""
    bar = ProgressBar(description)
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        bar.update(done, done / total if total else None)

    try:
        yield advance
    finally:
        bar.close()


class RunWatcher(ProgressBar):
    """Follows a run over a corpus: see `jobsift.corpus.Observer`."""

    def note(self, message: str) -> None:
        say(message)


@contextmanager
def watch(bar: bool = True) -> Iterator[RunWatcher]:
    """The observer that shows a run's notes and, unless results are printed meanwhile, a bar."""
    watcher = RunWatcher("Analysing", bar)
    try:
        yield watcher
    finally:
        watcher.close()
