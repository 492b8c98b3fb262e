"""`race-tui export` and `race-tui predict`."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from race_tui.cli.options import race, table
from race_tui.cli.output import print_json, say, tell
from race_tui.cli.showing import opened
from race_tui.support.errors import InputError

if TYPE_CHECKING:
    from race_tui.models.pool import Pool
    from race_tui.session.session import Session


def _file(name: str, help_text: str) -> Any:
    return typer.Option(name, metavar="FILE", help=help_text)


def export(
    path: race.SessionFile,
    questions: Annotated[
        Path | None, _file("--questions", "A sheet of the next questions.")
    ] = None,
    filled: Annotated[
        Path | None, _file("--table", "The table with the answers filled in.")
    ] = None,
    model: Annotated[
        Path | None, _file("--model", "The winner: weights, or a tree's rules.")
    ] = None,
    history: Annotated[Path | None, _file("--history", "One line per answer.")] = None,
    plot: Annotated[Path | None, _file("--plot", "The curves, as .png, .svg or .pdf.")] = None,
    top: race.Top = 20,
    retrain: race.Retrain = False,
) -> None:
    """Write results to new files.

    Example: race-tui export wells.jsonl --questions sheet.csv --top 10
    """
    from race_tui.session.history import write_history
    from race_tui.session.reports.charts import session_charts
    from race_tui.session.sheets import write_questions
    from race_tui.session.storage.naming import argument_for
    from race_tui.support.charts import check_picture, save_charts
    from race_tui.support.files import require_new
    from race_tui.support.text import counted
    from race_tui.table.options import option_words
    from race_tui.table.read_back import read_back_options
    from race_tui.table.write import separator_for, write_table

    targets = [target for target in (questions, filled, model, history, plot) if target is not None]
    if not targets:
        raise InputError("say what to export: --questions, --table, --model, --history or --plot")
    if len({target.resolve() for target in targets}) < len(targets):
        raise InputError("each export needs a file of its own")
    for target in targets:
        require_new(target, endings=("",))
    for target in filter(None, (questions, filled, history)):
        separator_for(target)
    if plot is not None:
        check_picture(plot)
    session, name = opened(path), argument_for(path)
    if model is not None:
        chosen = _chosen_model(session, retrain)
        chosen.export(0, model)
        tell(f"Wrote {chosen.names[0]} to {model}. To apply it to new rows:")
        tell(f"  race-tui predict {name} new.csv" + " --retrain" * retrain)
    if questions is not None:
        count = write_questions(session, questions, top)
        back = f"race-tui answer {name} --file {shlex.quote(str(questions))}"
        then = f"Fill in its answer column, then run:\n  {back}"
        if not count:
            then = f"The race is {session.race.status}, so there is nothing to ask."
        tell(f"Wrote {counted(count, 'question')} to {questions}. {then}")
    if filled is not None:
        write_table(filled, session.race.table)
        options = option_words(read_back_options(session.race.table))
        tell(
            "Wrote the table. To read it: "
            + shlex.join(["race-tui", "check", str(filled), *options])
        )
    if history is not None:
        write_history(session, history)
        tell(f"Wrote {counted(session.race.step, 'answer')} to {history}")
    if plot is not None:
        save_charts(session_charts([session]), plot)
        tell(f"Drew the curves in {plot}")


def predict(
    ctx: typer.Context,
    path: race.SessionFile,
    data: race.Data,
    retrain: race.Retrain = False,
    output: Annotated[Path | None, _file("--output", "Write the classes to a new file.")] = None,
    id_column: table.Id = None,
    missing: table.Missing = None,
    limits: table.Limits = None,
    sheet: table.Sheet = None,
    header: table.Header = None,
    as_json: race.Json = False,
) -> None:
    """Apply the winner to new rows.

    A row that is too imprecise to decide gets every possible class, as in cat|dog.

    Example: race-tui predict wells.jsonl new-wells.csv --output classes.csv
    """
    from race_tui.models.prediction import predicted
    from race_tui.support.text import counted
    from race_tui.support.text_table import columns_text
    from race_tui.table.notation.cells import format_cell
    from race_tui.table.notation.names import sorted_names
    from race_tui.table.read import read_like
    from race_tui.table.write import write_grid

    session = opened(path)
    model, raced = _chosen_model(session, retrain), session.race.table
    options = replace(table.read_options(ctx.params), labelled=False)
    reading = read_like(data, replace(raced, columns=raced.features, label_name=None), options)
    for note in reading.notes:
        tell(note)
    new = reading.table
    column = predicted(model, new)
    names = (new.id_name or "row", "prediction")
    rows = [(row, format_cell(column.cell(at), column)) for at, row in enumerate(new.row_ids)]
    if output is not None:
        write_grid(output, names, rows)
        tell(f"Wrote the classes of {counted(len(rows), 'row')} to {output}")
    if as_json:
        classes = (sorted_names(column.cell(at).names) for at in range(len(new)))
        found = [{"row": row, "classes": of} for row, of in zip(new.row_ids, classes, strict=True)]
        print_json({"model": model.names[0], "predictions": found})
    elif output is None:
        say(columns_text(names, rows, left=(0, 1)))
        tell("Next: add --output FILE to write the classes to a table.")


def _chosen_model(session: "Session", retrain: bool) -> "Pool":
    from race_tui.session.endings import kept_model, retrained_model

    snapshot = session.snapshot()
    if retrain:
        return retrained_model(snapshot, session.problem.recipe)
    if snapshot.winner is None:
        tell(f"No model is proven best yet, so this is the leader, {snapshot.leader}")
    return kept_model(snapshot)
