"""The commands that look at saved sessions: `inspect`, `replay` and `compare`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.arguments import (
    STEP,
    JsonOption,
    OutputOptions,
    SessionFile,
    session_argument,
)
from race_tui.cli.options.groups import flag
from race_tui.cli.output import has_terminal, print_json, progress_bar, say, tell
from race_tui.cli.sessions import opened, print_ending
from race_tui.options.parsers import whole
from race_tui.support.errors import InputError

if TYPE_CHECKING:
    from race_tui.race.race import Race
    from race_tui.session.session import Session

_AFTER_BROWSING = "Next: race-tui ask FILE races on your table, and race-tui alone opens the demo."
_NOT_BETTER = 3
_AFTER_COMPARING = "Next: race-tui replay either session. For a picture, add --plot curves.png."


def inspect(
    *,
    path: Annotated[
        Path | None, session_argument("SESSION", "A session's file or name, or a folder.")
    ] = None,
    step: int | None = STEP,
    model: tuple[str, ...] = flag((), "NAME", "Show this model class by class; * for all."),
    require_better: bool = flag(
        False, None, "Exit with 3 unless a model has beaten the one in use."
    ),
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
        shown = _print_report(session, step, output, model)
        if require_better and shown.snapshot().outcome is not Decision.BETTER:
            raise typer.Exit(_NOT_BETTER)
    elif step is not None or model or require_better:
        raise InputError("--step, --model and --require-better need a session")
    elif has_terminal() and not output.json:
        from race_tui.ui.app import show
        from race_tui.ui.browser import browser_screen

        print_ending(show(partial(browser_screen, path)), _AFTER_BROWSING)
    else:
        from race_tui.session.reports.text import listing_text
        from race_tui.session.storage.paths import saved_sessions

        saved = saved_sessions(path) if path else saved_sessions()
        if output.json:
            print_json({"sessions": [entry.facts() for entry in saved]})
        else:
            say(listing_text(saved))


def _print_report(
    session: "Session", step: int | None, output: OutputOptions, detailed: Sequence[str] = ()
) -> "Race":
    """The session's history and state at `step`. `detailed` names models to show class by class."""
    from race_tui.session.history import Replay
    from race_tui.session.reports.document import report_document
    from race_tui.session.reports.text import report_text

    report: str | dict[str, object]
    with progress_bar("Writing the report"):
        race = session if step is None else Replay(session).race_at(step)
        if output.json:
            report = report_document(session, race, output.top, output.pairs, detailed)
        else:
            report = report_text(session, race, output.top, detailed)
        session.keep_bounds()
    if isinstance(report, str):
        say(report)
    else:
        print_json(report)
    return race


def replay(
    path: SessionFile,
    output: OutputOptions,
    step: int | None = flag(None, "N", "Start here.", whole()),
) -> None:
    """Step through a session, read-only.

    Example: race-tui replay wells.jsonl --step 10
    """
    if output.json:
        _print_report(opened(path), step, output)
    elif has_terminal():
        from race_tui.ui.app import show
        from race_tui.ui.race.screens.replay import replay_screen

        print_ending(show(partial(replay_screen, path, step or 0)), _after_replaying(path))
    else:
        from race_tui.session.reports.text import story_text

        session = opened(path)
        session.events_until(step or 0)
        say(f"{story_text(session, step or 0)}\n\n{_after_replaying(path)}")


def _after_replaying(path: Path) -> str:
    from race_tui.session.storage.paths import argument_for

    name = argument_for(path)
    return (
        f"To read its report:\n  race-tui inspect {name}\n"
        f"To try another strategy from a step:\n  race-tui branch {name} --step 0 --strategy racing"
    )


def compare(
    first: Annotated[Path, session_argument("FIRST")],
    second: Annotated[Path, session_argument("SECOND")],
    output: JsonOption,
    plot: Path | None = flag(None, "FILE", "Also draw a .png, .svg or .pdf.", Path),
) -> None:
    """Set two sessions side by side, their curves overlaid.

    Example: race-tui compare regret.jsonl racing.jsonl
    """
    if has_terminal() and plot is None and not output.json:
        from race_tui.ui.app import show
        from race_tui.ui.browser import comparison_screen

        show(partial(comparison_screen, first, second))
        say(_AFTER_COMPARING)
        return
    from race_tui.session.reports.charts import session_charts
    from race_tui.session.reports.document import report_document
    from race_tui.session.reports.text import outcome_text
    from race_tui.support.charts import chart_text, check_picture, save_charts

    if plot is not None:
        check_picture(plot)
    sessions = [opened(first), opened(second)]
    charts = session_charts(sessions)
    if plot is not None:
        save_charts(charts, plot)
        tell(f"Drew the curves in {plot}")
    if output.json:
        print_json({"sessions": [report_document(each, each, output.top) for each in sessions]})
    else:
        outcomes = (f"{each.path}\n{outcome_text(each, each.snapshot())}" for each in sessions)
        say("\n\n".join([*outcomes, *map(chart_text, charts)]))
        tell(_AFTER_COMPARING)
