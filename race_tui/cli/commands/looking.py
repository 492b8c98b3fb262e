"""`race-tui replay`, `inspect` and `compare`. None of them changes the session that it reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from race_tui.cli.options import race
from race_tui.cli.output import has_terminal, print_json, say, tell
from race_tui.cli.showing import opened, print_ending
from race_tui.support.errors import InputError

_AFTER_BROWSING = "Next: race-tui ask FILE races on your table, and race-tui alone opens the demo."
_AFTER_COMPARING = "Next: add --plot curves.png for a picture, or race-tui replay either session."


def replay(
    ctx: typer.Context,
    path: race.SessionFile,
    step: Annotated[int | None, typer.Option("--step", metavar="N", help="Start here.")] = None,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Step through a session, read-only.

    Example: race-tui replay wells.jsonl --step 10
    """
    if as_json:
        _inspect_session(path, step, ctx.params)
    elif has_terminal():
        from race_tui.ui.launch import show_replay

        print_ending(show_replay(path, step or 0), _after_replay(path))
    else:
        from race_tui.session.reports import text as report

        session = opened(path)
        session.moves_until(step or 0)
        say(f"{report.story_text(session, step or 0)}\n\n{_after_replay(path)}")


def _after_replay(path: Path) -> str:
    from race_tui.session.storage.naming import argument_for

    name = argument_for(path)
    return (
        f"To read its report:\n  race-tui inspect {name}\n"
        f"To try another strategy from a step:\n  race-tui branch {name} --step 0 --strategy racing"
    )


def inspect(
    ctx: typer.Context,
    path: Annotated[
        Path | None, race.session_argument("SESSION", "A session's file or name, or a folder.")
    ] = None,
    step: race.Step = None,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Report on a session, or browse the saved ones.

    Example: race-tui inspect wells.jsonl --step 10
    """
    if path is not None and not path.is_dir():
        _inspect_session(path, step, ctx.params)
    elif step is not None:
        raise InputError("--step needs a session")
    elif has_terminal() and not as_json:
        from race_tui.ui.launch import show_browser

        print_ending(show_browser(path), _AFTER_BROWSING)
    else:
        from race_tui.session.reports import document
        from race_tui.session.reports import text as report
        from race_tui.session.storage import paths as places

        saved = places.saved_sessions(path)
        if as_json:
            print_json({"sessions": [document.listing_document(entry) for entry in saved]})
        else:
            say(report.listing_text(saved))


def _inspect_session(path: Path, step: int | None, params: Mapping[str, Any]) -> None:
    from race_tui.session.replay import Replay
    from race_tui.session.reports import document
    from race_tui.session.reports import text as report

    session = opened(path)
    steps = Replay(session)
    snapshot = steps.at(session.race.step if step is None else step)
    so_far = steps.steps[: snapshot.step]
    if params["as_json"]:
        state = document.state_document(session, snapshot, params["top"], params["pairs"])
        print_json(state | document.history_document(so_far))
    else:
        say(report.report_text(session, snapshot, so_far, params["top"]))
        say("\n" + report.next_text(session, session.snapshot()))


def compare(
    first: Annotated[Path, race.session_argument("FIRST")],
    second: Annotated[Path, race.session_argument("SECOND")],
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Also draw a .png, .svg or .pdf.")
    ] = None,
    as_json: race.Json = False,
) -> None:
    """Set two sessions side by side, their curves overlaid.

    Example: race-tui compare regret.jsonl racing.jsonl
    """
    if has_terminal() and plot is None and not as_json:
        from race_tui.ui.launch import show_comparison

        show_comparison(first, second)
        say(_AFTER_COMPARING)
        return
    from race_tui.session.history import history
    from race_tui.session.reports import document
    from race_tui.session.reports import text as report
    from race_tui.session.reports.charts import session_charts
    from race_tui.support.charts import chart_text, save_charts

    sessions = [opened(first), opened(second)]
    charts = session_charts(sessions)
    if plot is not None:
        save_charts(charts, plot)
        tell(f"Drew the curves in {plot}")
    if as_json:
        states = [
            document.state_document(session, session.snapshot(), 20, pairs=False)
            | document.history_document(history(session))
            for session in sessions
        ]
        print_json({"sessions": states})
    else:
        say("\n\n".join([report.comparison_text(sessions), *map(chart_text, charts)]))
        tell(_AFTER_COMPARING if plot is None else "Next: race-tui replay either session.")
