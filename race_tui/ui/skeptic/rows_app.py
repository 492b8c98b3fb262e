"""The screen of `skeptic predict`: one row at a time, with its stars to settle."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Static

from race_tui.skeptic.io.answers import AnswerTable, SettledLabels
from race_tui.skeptic.io.label_table import LabelTable
from race_tui.skeptic.io.words import validation_text
from race_tui.skeptic.learning.predictor import ModelChoice, Predictor, SkepticModel
from race_tui.skeptic.learning.scores import Scores
from race_tui.skeptic.sets.credal import Criterion, LabelLoss
from race_tui.skeptic.sets.dependent import MOST_LABELS
from race_tui.support.arrays import Floats
from race_tui.support.text import counted
from race_tui.ui.shell import ShellApp
from race_tui.ui.skeptic import explanations
from race_tui.ui.skeptic.credal_view import CredalView, SetShown
from race_tui.ui.skeptic.lists import CellList
from race_tui.ui.skeptic.row_list import RowList
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, content

_CAUTIONS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 20, 50, 100)
_CHAIN_ROWS_PER_JOB = 20
_ROWS_PER_JOB = {SkepticModel.ENSEMBLE: 128, SkepticModel.NAIVE: 5000}

_ROW = "Previous or next row"
_SETTLE = "Settle the highlighted label, and save it"
_CAUTION = "Raise or lower the caution"


@dataclass
class AnswersSaved(Message):
    """The answers' table is on disk."""

    path: Path
    count: int


@dataclass
class CrossValidated(Message):
    """How one model did on training rows that it was not fitted to."""

    choice: ModelChoice
    scores: Scores


class RowsApp(ShellApp):
    """Shows the predictions for the `new` rows, and saves the labels that a person settles.

    `given` holds the labels that are settled from the start, and NaN elsewhere.
    """

    AUTO_FOCUS = "#labels"
    HELP_SECTIONS = (*explanations.GENERAL, *explanations.ROWS)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "row(-1)", show=False, tooltip=_ROW),
        Binding("right", "row(1)", show=False, tooltip=_ROW),
        Binding("n", "next_star", "next", tooltip="Go to the next undecided label"),
        Binding("0", "settle(0)", show=False, tooltip=_SETTLE, key_display="0/1"),
        Binding("1", "settle(1)", "settle", tooltip=_SETTLE, key_display="0/1"),
        Binding("plus,equals_sign", "caution(1)", "caution", key_display="+/-", tooltip=_CAUTION),
        Binding("minus", "caution(-1)", show=False),
        Binding("u", "undo", "undo", tooltip="Take back the last answer"),
        Binding("m", "model", "model", tooltip="Next model: ensemble, naive or naive chain"),
    ]
    CSS = (
        ShellApp.CSS
        + """
    #validation { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    #side { width: 30%; max-width: 44; }
    #rows, #cells { height: 1fr; }
    """
    )

    def __init__(
        self,
        predictor: Predictor,
        new: LabelTable,
        given: Floats,
        answer_table: AnswerTable,
        choice: ModelChoice,
        loss: LabelLoss = LabelLoss.HAMMING,
        criterion: Criterion = Criterion.MAXIMAL,
    ) -> None:
        super().__init__()
        self._predictor, self._new, self._answer_table = predictor, new, answer_table
        self._choice, self._settled = choice, SettledLabels(given)
        self._shown_row: int | None = None
        self._wanted_label: int | None = None
        self._rows = RowList(self.engine, new.table.row_ids, len(new.names), self._settled)
        self._cells = CellList(id="cells", classes="panel")
        self._validation = Static(id="validation")
        self._view = CredalView(
            self,
            loss,
            criterion,
            under_heading=[self._validation],
            side=[Vertical(self._rows, self._cells, id="side")],
            amend=self._amended,
        )
        self._labels = self._view.labels

    def compose(self) -> ComposeResult:
        yield self._view
        yield KeyFooter()

    def on_mount(self) -> None:
        self._predictor.progress = self.engine.progress(self._view)
        self._choose(self._choice)

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self._rows:
            self._show_row()

    def on_set_shown(self, message: SetShown) -> None:
        row, label, outer = message.key, self._wanted_label, self._labels.credal.outer
        if row != self._rows.cursor:
            return
        if label is None and row != self._shown_row and "*" in outer:
            label = outer.index("*")
        self._shown_row, self._wanted_label = row, None
        self._labels.set_count(len(outer), label)
        self._cells.show(self._new.table, row)
        self._cells.border_title = content([Span(f"Row {self._new.table.row_ids[row]}", "strong")])
        self._view.explain()

    def on_cross_validated(self, message: CrossValidated) -> None:
        if message.choice == self._choice:
            self._validation.update(content([Span(validation_text(message.scores))]))

    def on_answers_saved(self, message: AnswersSaved) -> None:
        saved = f"{counted(message.count, 'answer')} saved in {message.path.name}"
        self._labels.border_subtitle = content([Span(saved, "good")])

    def action_row(self, step: int) -> None:
        self._rows.action_move(step)

    def action_next_star(self) -> None:
        if not self._row_is_shown():
            return
        self._labels.focus()
        if (label := self._next_open_label()) is not None:
            self._labels.move_cursor(label)
        elif (row := self._rows.next_open_row()) is not None:
            prediction = self._rows.predictions[row]
            self._wanted_label = prediction.index("*") if prediction else None
            self._rows.move_cursor(row)
        else:
            self.warn("No label is undecided. A higher caution (+) leaves more open.")

    def action_settle(self, value: int) -> None:
        if not self._row_is_shown():
            return
        self._settled.add(self._rows.cursor, self._labels.cursor, value)
        self._labels.focus()
        if (following := self._next_open_label()) is not None:
            self._labels.move_cursor(following)
        self._save()

    def action_undo(self) -> None:
        if (undone := self._settled.undo()) is None:
            self.warn("There is no answer to take back.")
            return
        row, self._wanted_label = undone
        self._rows.set_count(self._rows.count, row)
        self._save()

    def action_caution(self, direction: int) -> None:
        caution = self._choice.caution
        if beyond := [each for each in _CAUTIONS[::direction] if (each - caution) * direction > 0]:
            self._choose(replace(self._choice, caution=beyond[0]))
        else:
            self.warn(f"The caution goes no {'higher here' if direction > 0 else 'lower than 0'}.")

    def action_model(self) -> None:
        choice = self._choice
        if choice.model is SkepticModel.ENSEMBLE:
            self._choose(ModelChoice(SkepticModel.NAIVE, choice.caution))
        elif not choice.chain and len(self._new.names) <= MOST_LABELS:
            self._choose(replace(choice, chain=True))
        else:
            first = SkepticModel.ENSEMBLE if self._new.table.features else SkepticModel.NAIVE
            self._choose(ModelChoice(first, choice.caution))

    def _choose(self, choice: ModelChoice) -> None:
        self._choice, predictor = choice, self._predictor
        self._validation.update(content([Span("Cross-validating…", "muted")]))
        self._show_row()
        rows_per_job = _CHAIN_ROWS_PER_JOB if choice.chain else _ROWS_PER_JOB[choice.model]
        self._rows.predict_all(lambda: predictor.forecast(choice), rows_per_job)
        self.engine.submit(
            self, lambda: CrossValidated(choice, predictor.cross_validate(choice)), merge="validate"
        )

    def _show_row(self) -> None:
        choice, row = self._choice, self._rows.cursor
        settled = self._settled.of_row(row)
        self._view.show(
            f"{choice.heading} · {self._new.name}",
            lambda: self._predictor.forecast(choice).credal_set(row, settled),
            np.flatnonzero(~np.isnan(settled)).tolist(),
            key=row,
        )

    def _amended(self, line: Line) -> Line:
        """The view's sentence, with what only this screen knows about the highlighted line."""
        if self._cells.has_focus and self._cells.count:
            name, text = self._cells.highlighted
            return [Span(f"{name}: ", "strong"), Span(text)]
        if not self._labels.has_focus or self._shown_row != self._rows.cursor:
            return line
        row, label, outer = self._rows.cursor, self._labels.cursor, self._labels.credal.outer
        if not np.isnan(value := self._settled.of_row(row)[label]):
            settled = Span(f" is settled as {value:.0f}. Press n to go on.")
            return [Span(self._labels.names[label], "strong"), settled]
        line = list(line)
        if outer[label] == "*":
            line.append(Span(" If you know, press 1 for yes or 0 for no."))
        elif "*" not in outer:
            line.append(Span(" This row is decided; n finds one that is not."))
        if not np.isnan(stated := self._new.labels[row, label]):
            line.append(Span(f" The file says {stated:.0f}.", "muted"))
        return line

    def _row_is_shown(self) -> bool:
        """An answer is for what the person sees, so none is taken while the row is changing."""
        if self._shown_row != self._rows.cursor:
            self.warn("This row is still being worked out; press the key again.")
        return self._shown_row == self._rows.cursor

    def _next_open_label(self) -> int | None:
        outer, settled = self._labels.credal.outer, self._settled.of_row(self._rows.cursor)
        later = range(self._labels.cursor + 1, len(outer))
        return next((at for at in later if outer[at] == "*" and np.isnan(settled[at])), None)

    def _save(self) -> None:
        answers = self._settled.answers
        self.engine.submit(
            self,
            lambda: AnswersSaved(self._answer_table.save(answers), len(answers)),
            merge="save",
            must_finish=True,
        )
        self._show_row()
        self._rows.predict_again(self._rows.cursor)
