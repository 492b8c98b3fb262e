"""`race-tui inspect`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from race_tui.cli.options.arguments import Step, session_argument
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.output import has_terminal, print_json, say
from race_tui.cli.showing import opened, print_ending, print_report
from race_tui.support.errors import InputError

_WHAT_NEXT = "Next: race-tui ask FILE races on your table, and race-tui alone opens the demo."
_NOT_BETTER = 3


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
    require_better: Annotated[
        bool,
        typer.Option(
            "--require-better", help="Exit with 3 unless a model has beaten the one in use."
        ),
    ] = False,
    output: OutputOptions,
) -> None:
    """Report on a session, or browse the saved ones.

    Example: race-tui inspect wells.jsonl --step 10
    """
    if path is not None and not path.is_dir():
        from race_tui.race.verdict.figures import Decision

        session = opened(path)
        if require_better and session.settings.against is None:
            raise InputError("--require-better needs a race that was started with --against MODEL")
        shown = print_report(session, step, output, model or ())
        if require_better and shown.outcome is not Decision.BETTER:
            raise typer.Exit(_NOT_BETTER)
    elif step is not None or model or require_better:
        raise InputError("--step, --model and --require-better need a session")
    elif has_terminal() and not output.json:
        from race_tui.ui.app import show
        from race_tui.ui.sessions.browser import browser_screen

        print_ending(show(partial(browser_screen, path)), _WHAT_NEXT)
    else:
        from race_tui.session.reports.text import listing_text
        from race_tui.session.storage.listing import saved_sessions

        saved = saved_sessions(path) if path else saved_sessions()
        if output.json:
            print_json({"sessions": [entry.facts() for entry in saved]})
        else:
            say(listing_text(saved))
