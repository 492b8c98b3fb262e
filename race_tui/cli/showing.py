"""How commands open a session and print where it stands."""

from pathlib import Path
from typing import TYPE_CHECKING

from race_tui.cli.options.output import OutputOptions
from race_tui.cli.output import print_json, progress_bar, say, tell

if TYPE_CHECKING:
    from race_tui.models.pool import Pool
    from race_tui.session.session import Session

_NOT_STARTED = "Stopped before the race was shown. race-tui inspect lists the saved sessions."


def opened(path: Path, *, write: bool = False) -> "Session":
    from race_tui.session.session import Session

    with progress_bar() as progress:
        session = Session.open(path, write=write, progress=progress)
    for notice in session.notices:
        tell(notice)
    return session


def print_state(session: "Session", output: OutputOptions) -> None:
    from race_tui.session.reports import document
    from race_tui.session.reports import text as report
    from race_tui.session.storage.naming import argument_for

    snapshot, top = session.snapshot(), output.top
    if output.json:
        print_json(document.state_document(session, snapshot, top, output.pairs))
        return
    if snapshot.status == "running" and session.oracle == "keyboard":
        say(report.questions_text(snapshot, top) + "\n")
        path = argument_for(session.path)
        say(
            "Answer from a script, or on a sheet:\n"
            f"  race-tui answer {path} ROW COLUMN VALUE\n"
            f"  race-tui export {path} --questions sheet.csv\n"
            f"  race-tui answer {path} --file sheet.csv\n"
        )
    print_ending(session)


def print_ending(session: "Session | None", otherwise: str = _NOT_STARTED) -> None:
    """What stays in the terminal when a screen closes, with or without a session raced in."""
    from race_tui.session.reports import text as report

    if session is None:
        say(otherwise)
    else:
        snapshot = session.snapshot()
        say(f"{report.outcome_text(session, snapshot)}\n\n{report.next_text(session, snapshot)}")


def print_report(session: "Session", step: int | None, output: OutputOptions) -> None:
    """The session's history and state, as they stood at `step`."""
    from race_tui.session.replay import Replay
    from race_tui.session.reports import document
    from race_tui.session.reports import text as report

    replay = Replay(session)
    snapshot = replay.at(session.race.step if step is None else step)
    so_far = replay.steps[: snapshot.step]
    if output.json:
        state = document.state_document(session, snapshot, output.top, output.pairs)
        print_json(state | document.history_document(so_far))
    else:
        say(report.report_text(session, snapshot, so_far, output.top))
        say("\n" + report.next_text(session, session.snapshot()))


def chosen_model(session: "Session", retrain: bool) -> "Pool":
    from race_tui.session.endings import kept_model, retrained_model

    snapshot = session.snapshot()
    if retrain:
        return retrained_model(snapshot, session.problem.recipe)
    if snapshot.winner is None:
        tell(f"No model is proven best yet, so this is the leader, {snapshot.leader}")
    return kept_model(snapshot)
