"""Standard output carries the result; messages and progress go to standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from race_tui.support.progress import Progress, unwatched
from race_tui.support.text import printable


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def say(text: str) -> None:
    """Print a result as plain text."""
    print(_printable_lines(text))


def tell(text: str) -> None:
    """Print a message that is not part of the result."""
    print(_printable_lines(text), file=sys.stderr)


def _printable_lines(text: str) -> str:
    return "\n".join(printable(line) for line in text.split("\n"))


@contextmanager
def progress_bar(first_task: str = "") -> Iterator[Progress]:
    """A bar on a terminal's standard error, which is gone when the work ends or is stopped."""
    if not sys.stderr.isatty():
        yield unwatched
        return

    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn("{task.completed:,.0f}/{task.total:,.0f}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        line = bar.add_task(first_task, total=None)
        yield lambda task, done, total: bar.update(
            line, description=printable(task), completed=done, total=total
        )
