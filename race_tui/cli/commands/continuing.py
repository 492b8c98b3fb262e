"""`race-tui resume`, `branch`, `answer` and `undo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options import race
from race_tui.cli.output import tell
from race_tui.cli.showing import opened, print_state, run_race
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session


def resume(
    ctx: typer.Context,
    path: race.SessionFile,
    budget: race.Budget = None,
    within: race.Within = None,
    requeue: Annotated[bool, typer.Option("--requeue", help="Ask skipped cells again.")] = False,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Go on with a session.

    Example: race-tui resume wells.jsonl --budget 60
    """

    def start(progress: Progress) -> "Session":
        from race_tui.session.session import Session

        session = Session.open(path, write=True, progress=progress)
        old = session.race.settings
        limits = old.budget if budget is None else budget, old.within if within is None else within
        try:
            with session.all_or_nothing():
                if limits != (old.budget, old.within):
                    session.set_limits(*limits, by="command")
                if requeue and session.race.skipped:
                    session.requeue(by="command")
        except BaseException:
            session.close()
            raise
        return session

    run_race(start, ctx.params)


def branch(
    ctx: typer.Context,
    path: race.SessionFile,
    step: race.Step = None,
    strategy: race.Strategy = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="Give the answers yourself.")] = False,
    save: race.Save = None,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Start a new session from a step of an old one.

    Example: race-tui branch wine.jsonl --step 5 --strategy racing
    """

    def start(progress: Progress) -> "Session":
        from race_tui.session.session import Session

        old = Session.open(path, progress=progress)
        at = old.race.step if step is None else step
        return old.branch(at, strategy=strategy, by_hand=by_hand, path=save, progress=progress)

    run_race(start, ctx.params)


def answer(
    ctx: typer.Context,
    path: race.SessionFile,
    row: Annotated[
        str | None, typer.Argument(metavar="ROW", help="The row's id, or its number from 1.")
    ] = None,
    column: Annotated[
        str | None, typer.Argument(metavar="COLUMN", help="The column's name.")
    ] = None,
    value: Annotated[
        str | None,
        typer.Argument(metavar="VALUE", help="A value, a narrower range or set, or ? to skip."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="SHEET", help="A filled-in sheet of questions.")
    ] = None,
    correct: Annotated[
        bool, typer.Option("--correct", help="Accept values outside what is recorded.")
    ] = False,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Answer without the screen.

    Example: race-tui answer wells.jsonl 17 arsenic 0.31
    """
    from race_tui.session.reports.words import move_text
    from race_tui.session.sheets import apply_sheet, read_move

    if not (value or "").strip() if file is None else (row is not None):
        raise InputError("give ROW, COLUMN and VALUE (? to skip), or else --file SHEET")
    with opened(path, write=True) as session:
        if file is not None:
            tell(apply_sheet(session, file, correct=correct).summary)
        else:
            try:
                move = read_move(session, str(row), str(column), str(value), correct=correct)
                if move is None:
                    raise InputError(f"{value!r} adds nothing to what is recorded")
            except InputError as error:
                raise InputError(f"{path}, row {row}, column {column!r}: {error}") from None
            session.make(move, "command")
            tell(f"Saved: {move_text(move, session.race.table)}")
    print_state(session, ctx.params)


def undo(
    ctx: typer.Context,
    path: race.SessionFile,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Take back the last answer or skip.

    Example: race-tui undo wells.jsonl
    """
    from race_tui.session.reports.words import move_text

    with opened(path, write=True) as session:
        if not session.entries:
            raise InputError(f"{path}: there is nothing to undo")
        tell(f"Took back: {move_text(session.undo(by='command'), session.race.table)}")
    print_state(session, ctx.params)
