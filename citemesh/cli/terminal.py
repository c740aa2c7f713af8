"""Notices and progress on standard error."""

import contextlib
import sys
import time
from collections.abc import Iterator

from citemesh.runtime.progress import Progress
from citemesh.writers.plain_text import printable

_LOG_INTERVAL_SECONDS = 5


def notice(message: str) -> None:
    print(printable(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextlib.contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere a line every few seconds."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("Starting", total=1)

        def show(step: str, share_done: float | None = None) -> None:
            # Held just short of the end, where the clock would stop.
            completed = None if share_done is None else min(share_done, 0.99)
            bar.update(task, description=printable(step), completed=completed)

        yield show


def _logged_progress() -> Progress:
    last_shown = time.monotonic()

    def show(step: str, share_done: float | None = None) -> None:
        nonlocal last_shown
        if time.monotonic() - last_shown >= _LOG_INTERVAL_SECONDS:
            last_shown = time.monotonic()
            notice(step if share_done is None else f"{step} ({share_done:.0%})")

    return show
