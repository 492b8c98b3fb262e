"""`race-tui skeptic predict`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.groups import Without
from race_tui.cli.options.table import TableOptions
from race_tui.cli.output import has_terminal, print_json, progress_bar, say, tell
from race_tui.cli.skeptic.options import Json, Labels, Text
from race_tui.support.errors import InputError

if TYPE_CHECKING:
    from race_tui.skeptic import LabelTable
    from race_tui.skeptic.io.answers import AnswerTable
    from race_tui.table.options import ReadOptions


def predict(
    *,
    train: Annotated[
        Path | None, typer.Argument(metavar="TRAIN", help="Rows with labels; some may be blank.")
    ] = None,
    new: Annotated[Path | None, typer.Argument(metavar="NEW", help="Rows to predict.")] = None,
    labels: Labels = None,
    s: Annotated[
        float, typer.Option("--s", "-s", metavar="S", help="Caution; 0 is plain naive Bayes.")
    ] = 1.0,
    chain: Annotated[
        bool, typer.Option("--chain", help="Let each label depend on those before it.")
    ] = False,
    criterion: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Which combinations of labels to keep: maximal, those that no other always "
            "beats; or e_admissible, interval_dominance, gamma_minimax or gamma_minimin.",
        ),
    ] = "maximal",
    vectors: Annotated[
        bool, typer.Option("--vectors", help="Also list the vectors that are kept for each row.")
    ] = False,
    also: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="More rows to train on, such as answers. Repeatable."),
    ] = None,
    settled: Annotated[
        bool, typer.Option("--settled", help="Keep the labels that NEW has, and predict the rest.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the predictions to a new table.")
    ] = None,
    answers: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A new table for the screen's answers. Default: NEW-answers.csv."
        ),
    ] = None,
    as_json: Json = False,
    as_text: Text = False,
    reading: Annotated[TableOptions, Without("label", "limits", "classes", "unlabelled")],
) -> None:
    """Predict each label of new rows as 0, 1 or *.

    A * stands where the data supports neither. With no files, it opens a demo on wines.

    Example: race-tui skeptic predict train.csv new.csv --labels tag_
    """
    import numpy as np

    from race_tui.skeptic import Criterion
    from race_tui.skeptic.io.label_table import read_labelled_like, stacked
    from race_tui.skeptic.io.prediction_report import PredictionReport
    from race_tui.skeptic.learning.counts import Counts
    from race_tui.skeptic.learning.forecast import Forecast
    from race_tui.support.files import require_new
    from race_tui.table.write import write_grid

    chosen = Criterion.named(criterion)
    on_screen = has_terminal() and not (as_json or as_text or vectors or output)
    if answers and not on_screen:
        raise InputError(
            "--answers takes what is typed on the screen, which needs a terminal and none of "
            "--json, --text, --vectors and --output"
        )
    for path in filter(None, (output, answers)):
        require_new(path)
    options = reading.read_options()
    training, rows = _read(train, new, labels or [], options)
    more = [read_labelled_like(path, training, options) for path in also or []]
    tell("\n".join(note for each in (training, rows, *more) for note in each.notes))
    counts = Counts(*stacked([training, *more]))
    given = rows.labels if settled else np.full_like(rows.labels, np.nan)
    forecast = Forecast(counts, rows.table.features, len(given), s, chain=chain, labels=rows.names)

    if on_screen:
        from race_tui.skeptic.io.answers import AnswerTable
        from race_tui.ui.shell import run_app
        from race_tui.ui.skeptic.rows_app import RowsApp

        table = AnswerTable(rows, answers)
        try:
            run_app(RowsApp(counts, rows, given, table, s=s, chain=chain, criterion=chosen))
        finally:
            tell(_after_the_screen(table, is_demo=train is None))
        return

    with progress_bar() as progress:
        report = PredictionReport(
            forecast, rows, given, chosen, with_vectors=vectors, progress=progress
        )
    if output:
        write_grid(output, *report.grid())
    if as_json:
        print_json({"s": s, "chain": chain, "criterion": chosen, **report.document()})
    elif not output:
        say(report.text())
    tell(report.summary() + (f"\nWrote {output}." if output else ""))
    tell("Next: settle the * labels on the screen (in a terminal, with no output option).")


def _read(
    train: Path | None, new: Path | None, labels: list[str], options: "ReadOptions"
) -> tuple["LabelTable", "LabelTable"]:
    from race_tui.skeptic import read_labelled, read_labelled_like
    from race_tui.skeptic.io.demo import demo_split

    if train is None:
        return demo_split()
    if new is None:
        raise InputError("give two files, the rows to train on and the rows to predict: TRAIN NEW")
    training = read_labelled(train, labels, options)
    return training, read_labelled_like(new, training, options)


def _after_the_screen(table: "AnswerTable", *, is_demo: bool) -> str:
    from race_tui.support.text import counted

    saved = f"{counted(table.saved, 'answer')} saved in {table.path}.\n" if table.path else ""
    if is_demo:
        return f"{saved}Next: try your own tables, with race-tui skeptic predict TRAIN NEW."
    if table.path is None:
        return "Next: add --output FILE to write the predictions to a table."
    path = shlex.quote(str(table.path))
    return (
        f"{saved}Next: to learn from them, run the command again with --also {path}.\n"
        f"To go on answering, give {path} as NEW and add --settled."
    )
