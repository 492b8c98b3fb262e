"""The `race-tui` command."""

import sys

import typer

from race_tui.cli.console import tell
from race_tui.errors import InputError, SaveError

app = typer.Typer(pretty_exceptions_enable=False, add_completion=False, rich_markup_mode=None)


def main() -> None:
    try:
        app()
    except InputError as error:
        tell(f"race-tui: {error}")
        sys.exit(2)
    except SaveError as error:
        tell(f"race-tui: {error}")
        sys.exit(1)
