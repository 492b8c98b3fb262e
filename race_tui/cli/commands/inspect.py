"""`race-tui inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from race_tui.cli.options.arguments import Step, session_argument
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.output import has_terminal, print_json, say
from race_tui.cli.showing import opened, print_ending, print_report
from race_tui.support.errors import InputError

_WHAT_NEXT = "Next: race-tui ask FILE races on your table, and race-tui alone opens the demo."


def inspect(
    *,
    path: Annotated[
        Path | None, session_argument("SESSION", "A session's file or name, or a folder.")
    ] = None,
    step: Step = None,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Show this model class by class; * for all. Repeatable."),
    ] = None,
    output: OutputOptions,
) -> None:
    """Report on a session, or browse the saved ones.

    Example: race-tui inspect wells.jsonl --step 10
    """
    if path is not None and not path.is_dir():
        print_report(opened(path), step, output, model or ())
    elif step is not None or model:
        raise InputError(f"{'--model' if model else '--step'} needs a session")
    elif has_terminal() and not output.json:
        from race_tui.ui.launch import show
        from race_tui.ui.navigation import OpenBrowser

        print_ending(show(OpenBrowser(path)), _WHAT_NEXT)
    else:
        from race_tui.session.reports.document import listing_document
        from race_tui.session.reports.text import listing_text
        from race_tui.session.storage.listing import saved_sessions

        saved = saved_sessions(path) if path else saved_sessions()
        if output.json:
            print_json({"sessions": [listing_document(entry) for entry in saved]})
        else:
            say(listing_text(saved))
