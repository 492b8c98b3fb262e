"""The commands that change a session without the screen: `answer` and `undo`."""

from pathlib import Path
from typing import Annotated

import typer

from race_tui.cli.options.arguments import OutputOptions, SessionFile
from race_tui.cli.options.groups import Takes, flag
from race_tui.cli.output import tell
from race_tui.cli.sessions import opened, print_state
from race_tui.options.reading import LAYOUT_FIELDS, ReadOptions
from race_tui.support.errors import InputError


def answer(
    *,
    path: SessionFile,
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
    file: Path | None = flag(None, "SHEET", "A filled-in sheet of questions.", Path),
    by: str | None = flag(None, "NAME", "Who answered, for the history."),
    correct: bool = flag(False, None, "Accept a value outside what is recorded, or a new class."),
    layout: Annotated[ReadOptions, Takes(only=LAYOUT_FIELDS)],
    output: OutputOptions,
) -> None:
    """Answer without the screen.

    Example: race-tui answer wells.jsonl 17 arsenic 0.31
    """
    from race_tui.session.reports.story import move_text
    from race_tui.session.sheets.reading import Replies, apply_sheet

    is_one_or_the_other = bool((value or "").strip()) if file is None else row is None
    if not is_one_or_the_other:
        raise InputError("give ROW, COLUMN and VALUE (? to skip), or else --file SHEET")
    with opened(path, write=True) as session:
        if file is not None:
            tell(apply_sheet(session, file, by=by, correct=correct, options=layout).summary)
        else:
            try:
                move = Replies(session, session.table, correct, by).move(
                    str(row), str(column), str(value)
                )
                if move is None:
                    raise InputError(f"{value!r} adds nothing to what is recorded")
            except InputError as error:
                raise error.at(f"{path}, row {row}, column {column!r}") from None
            session.apply([move], "command", by)
            tell(f"Saved: {move_text(move, session.table)}")
    print_state(session, output)


def undo(path: SessionFile, output: OutputOptions) -> None:
    """Take back the last answer, skip or stated limits.

    Example: race-tui undo wells.jsonl
    """
    from race_tui.session.reports.story import move_text

    with opened(path, write=True) as session:
        if not session.moves:
            raise InputError(f"{path}: there is nothing to undo")
        tell(f"Took back: {move_text(session.undo(by='command'), session.table)}")
    print_state(session, output)
