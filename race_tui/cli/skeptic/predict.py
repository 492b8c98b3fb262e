"""`race-tui skeptic predict`."""

import math
import shlex
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from race_tui.cli.options.arguments import JSON, LABELS, LOSS, TEXT, Reading
from race_tui.cli.options.groups import flag
from race_tui.cli.output import has_terminal, print_json, progress_bar, say, tell
from race_tui.options.parsers import OneOf, number, paths, whole
from race_tui.support.errors import InputError
from race_tui.support.text import counted

if TYPE_CHECKING:
    from race_tui.skeptic.io.answers import Answers


def predict(
    *,
    train: Annotated[
        Path | None, typer.Argument(metavar="TRAIN", help="Rows with labels; some may be blank.")
    ] = None,
    new: Annotated[
        Path | None,
        typer.Argument(
            metavar="NEW",
            help="Rows to predict. Default: TRAIN's with blank labels, or a third of it.",
        ),
    ] = None,
    labels: tuple[str, ...] = LABELS,
    model: str | None = flag(
        None,
        "NAME",
        "Many fits of a forest and a kernel model (the default), or naive Bayes.",
        OneOf("ensemble", "naive"),
    ),
    caution: float | None = flag(
        None, "C", "Higher leaves more labels undecided. Default: 1.", number
    ),
    s: float | None = flag(None, "S", "The naive model, with this caution.", number),
    chain: bool = flag(False, None, "The naive model, with each label depending on those before."),
    loss: str = LOSS,
    criterion: str = flag(
        "maximal",
        "NAME",
        "Which combinations of labels to keep: maximal, those that no other always "
        "beats; or e_admissible, interval_dominance, gamma_minimax or gamma_minimin.",
    ),
    vectors: bool = flag(False, None, "Also list each row's kept vectors or rankings."),
    also: tuple[Path, ...] = flag((), "FILE", "More rows to train on, such as answers.", paths),
    settled: bool = flag(False, None, "Keep the labels that NEW has, and predict the rest."),
    output: Path | None = flag(None, "FILE", "Write the predictions to a new table.", Path),
    answers: Path | None = flag(
        None, "FILE", "A new table for the screen's answers. Default: NEW-answers.csv.", Path
    ),
    seed: int = flag(0, "N", "The same seed gives the same ensemble. Default: 0.", whole()),
    json: bool = JSON,
    text: bool = TEXT,
    options: Reading,
) -> None:
    """Predict each label of new rows as yes, no or unsure.

    The output has 1, 0 or * for these. With no files, it opens a demo on wines.

    Example: race-tui skeptic predict train.csv new.csv --labels tag_
    """
    import numpy as np

    from race_tui.skeptic import Criterion, LabelLoss
    from race_tui.skeptic.io.answers import Answers
    from race_tui.skeptic.io.label_table import (
        demo_table,
        read_labelled,
        read_labelled_like,
        stacked,
    )
    from race_tui.skeptic.io.prediction_report import PredictionReport
    from race_tui.skeptic.io.words import validation_text
    from race_tui.skeptic.learning.predictor import ModelChoice, fit_predictor
    from race_tui.support.files import require_new
    from race_tui.table.write import write_grid

    choice = ModelChoice.implied(model, caution, s, chain)
    rule, judged = Criterion.named(criterion), LabelLoss(loss)
    on_screen = has_terminal() and not (json or text or vectors or output)
    if answers and not on_screen:
        raise InputError(
            "--answers takes what is typed on the screen, which needs a terminal and none of "
            "--json, --text, --vectors and --output"
        )
    for path in filter(None, (output, answers)):
        require_new(path)
    training = read_labelled(train, labels, options) if train else demo_table()
    if new is None:
        settled |= bool(np.isnan(training.labels).any())
        training, rows = training.split(seed)
    else:
        rows = read_labelled_like(new, training, options)
    more = [read_labelled_like(path, training, options) for path in also]
    tell("\n".join(note for each in (training, rows, *more) for note in each.notes))
    choice.check(len(rows.names), judged, rule)
    fit = partial(fit_predictor, choice, *stacked([training, *more]), rows.table, rows.names, seed)
    given = rows.labels if settled else np.full_like(rows.labels, np.nan)

    if on_screen:
        from race_tui.ui.app import show
        from race_tui.ui.skeptic.rows_screen import RowsScreen

        typed = Answers(rows, given, answers, is_kept=bool(train or answers))
        try:
            show(lambda progress: partial(RowsScreen, fit(progress), typed, choice, judged, rule))
        finally:
            tell(_after_the_screen(typed, train, new))
        return

    with progress_bar() as progress:
        predictor = fit(progress)
        forecast = predictor.forecast(choice.caution)
        report = PredictionReport(
            forecast, rows, given, progress, loss=judged, criterion=rule, is_listed=vectors
        )
        scores = predictor.cross_validate(choice.caution, progress)
    validation = validation_text(scores)
    if judged is not LabelLoss.HAMMING or rule is not Criterion.MAXIMAL:
        validation += ", with each label judged on its own interval"
    if output:
        write_grid(output, *report.grid())
    if json:
        settings = {**asdict(choice), "s": choice.caution, "loss": judged, "criterion": rule}
        print_json({**settings, "cross_validation": scores.document(), **report.document()})
    if json or output:
        tell(f"{validation}.")
    else:
        say(f"{report.text()}\n\n{validation}.")
    tell(report.summary())
    if output:
        tell(f"Wrote {output}.")
    if report.has_undecided:
        tell("Next: to settle the * labels yourself, run it in a terminal with no output option.")


def _after_the_screen(answers: "Answers", train: Path | None, new: Path | None) -> str:
    saved = answers.path and f"{counted(len(answers.typed), 'answer')} saved in {answers.path}.\n"
    if train is None:
        return f"{saved or ''}Next: try a table of your own, with race-tui skeptic FILE."
    # Held-out rows had their labels already, so there is nothing to go on with.
    if answers.path is None or (new is None and not math.isnan(answers.rows.labels.sum())):
        return f"{saved or ''}Next: add --output FILE to write the predictions to a table."
    path = shlex.quote(str(answers.path))
    if new is None:
        return f"{saved}Next: to learn from them and go on, run it again on {path}."
    return (
        f"{saved}Next: to learn from them, run the command again with --also {path}.\n"
        f"To go on answering, give {path} as NEW and add --settled."
    )
