"""`race-tui replay`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from race_tui.cli.options.arguments import SessionFile
from race_tui.cli.options.output import OutputOptions
from race_tui.cli.output import has_terminal, say
from race_tui.cli.showing import opened, print_ending, print_report


def replay(
    path: SessionFile,
    output: OutputOptions,
    step: Annotated[int | None, typer.Option("--step", metavar="N", help="Start here.")] = None,
) -> None:
    """Step through a session, read-only.

    Example: race-tui replay wells.jsonl --step 10
    """
    if output.json:
        print_report(opened(path), step, output)
    elif has_terminal():
        from race_tui.ui.app import show
        from race_tui.ui.race.screens.replay import replay_screen

        print_ending(show(partial(replay_screen, path, step or 0)), _what_next(path))
    else:
        from race_tui.session.reports.text import story_text

        session = opened(path)
        session.events_until(step or 0)
        say(f"{story_text(session, step or 0)}\n\n{_what_next(path)}")


def _what_next(path: Path) -> str:
    from race_tui.session.storage.paths import argument_for

    name = argument_for(path)
    return (
        f"To read its report:\n  race-tui inspect {name}\n"
        f"To try another strategy from a step:\n  race-tui branch {name} --step 0 --strategy racing"
    )
