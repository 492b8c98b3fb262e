"""The screen of `skeptic predict`: one row at a time, with its stars to settle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message

from race_tui.skeptic.io.answers import AnswerTable
from race_tui.skeptic.io.label_table import LabelTable
from race_tui.skeptic.learning.counts import Counts
from race_tui.skeptic.learning.forecast import Forecast
from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.dependent import MOST_LABELS
from race_tui.skeptic.sets.vectors import partial_of
from race_tui.support.arrays import Floats
from race_tui.support.text import counted
from race_tui.ui.skeptic import explanations
from race_tui.ui.skeptic.credal_app import CredalApp
from race_tui.ui.skeptic.lists import CellList, RowList
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, content, fit

_S_STEPS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 10, 20, 50, 100)
_CHAIN_ROWS_PER_JOB = 20
_INDEPENDENT_ROWS_PER_JOB = 5000
_LONGEST_NAME = 24

_ROW = "Previous or next row"
_SETTLE = "Settle the highlighted label, and save it"
_CAUTION = "Raise or lower the caution, s"


@dataclass
class RowsPredicted(Message):
    """Predictions for the rows from `first` on."""

    model: tuple[float, bool]
    first: int
    predictions: list[str]
    goes_on: bool


@dataclass
class Saved(Message):
    path: Path
    count: int


class RowsApp(CredalApp):
    AUTO_FOCUS = "#labels"
    HELP_SECTIONS = (*explanations.GENERAL, *explanations.ROWS)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "row(-1)", show=False, tooltip=_ROW),
        Binding("right", "row(1)", show=False, tooltip=_ROW),
        Binding("n", "next_star", "next *", tooltip="Go to the next undecided label"),
        Binding("0", "settle(0)", show=False, tooltip=_SETTLE, key_display="0/1"),
        Binding("1", "settle(1)", "settle", tooltip=_SETTLE, key_display="0/1"),
        Binding("u", "undo", "undo", tooltip="Take back the last answer"),
        Binding("plus,equals_sign", "caution(1)", "caution", key_display="+/-", tooltip=_CAUTION),
        Binding("minus", "caution(-1)", show=False),
        Binding("m", "model", "model", tooltip="Switch between independent labels and a chain"),
    ]
    CSS = (
        CredalApp.CSS
        + """
    #side { width: 30%; max-width: 44; }
    #rows, #cells { height: 1fr; }
    """
    )

    def __init__(
        self,
        counts: Counts,
        new: LabelTable,
        given: Floats,
        answer_table: AnswerTable,
        *,
        s: float,
        chain: bool,
        criterion: Criterion,
    ) -> None:
        """`given` holds the labels that are settled from the start, and NaN elsewhere."""
        super().__init__(criterion)
        self._new, self._given, self._answer_table = new, given, answer_table
        self._s, self._chain = s, chain
        self._answers: list[tuple[int, int, int]] = []
        self._predictions: list[str | None] = []
        self._shown_row: int | None = None
        self._wanted_label: int | None = None
        self.rows = RowList(id="rows", classes="panel")
        self.cells = CellList(id="cells", classes="panel")

        @lru_cache(maxsize=2)
        def forecast(s: float, chain: bool) -> Forecast:
            features = new.table.features
            return Forecast(counts, features, len(new.table), s, chain=chain, labels=new.names)

        self._forecast = forecast

    def compose_side(self) -> ComposeResult:
        self.rows.border_title = "Rows ← →"
        yield Vertical(self.rows, self.cells, id="side")

    def on_mount(self) -> None:
        self._change_model()

    def builder(self) -> Callable[[], CredalSet]:
        model, row = self._model, self.rows.cursor
        settled = self._settled(slice(row, row + 1))[0]
        return lambda: self._forecast(*model).credal_set(row, settled)

    def subject(self) -> Sequence[str]:
        model = "a chain of labels" if self._chain else "independent labels"
        return [fit(self._new.name, _LONGEST_NAME).rstrip(), model, f"caution s = {self._s:g}"]

    def show_labels(self, credal: CredalSet) -> None:
        row, cursor = self.rows.cursor, self._wanted_label
        if cursor is None and row != self._shown_row and "*" in credal.outer:
            cursor = credal.outer.index("*")
        self._shown_row, self._wanted_label = row, None
        settled = np.flatnonzero(~np.isnan(self._settled(slice(row, row + 1))[0]))
        self.labels.show(credal, settled.tolist(), cursor)
        self.cells.show(self._new.table, row)
        self.cells.border_title = content([Span(f"Row {self._new.table.row_ids[row]}", "strong")])

    def explanation(self) -> Line:
        if self.cells.has_focus and self.cells.count:
            name, text = self.cells.highlighted
            return [Span(f"{name}: ", "strong"), Span(text)]
        return super().explanation()

    def about_label(self, index: int) -> Line:
        name = Span(self.labels.names[index], "strong")
        if index in self.labels.settled:
            return [
                name,
                Span(f" is settled as {self.labels.credal.outer[index]}. Press n to go on."),
            ]
        line = list(super().about_label(index))
        if self.labels.credal.outer[index] == "*":
            line.append(Span(" If you know, press 1 for yes or 0 for no."))
        elif "*" not in self.labels.credal.outer:
            line.append(Span(" This row is decided; n finds one that is not."))
        if not np.isnan(stated := self._new.labels[self.rows.cursor, index]):
            line.append(Span(f" The file says {stated:.0f}.", "muted"))
        return line

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self.rows:
            self.rebuild()

    def on_rows_predicted(self, message: RowsPredicted) -> None:
        if message.model != self._model:
            return
        end = message.first + len(message.predictions)
        self._predictions[message.first : end] = message.predictions
        if message.goes_on and end < len(self._predictions):
            self._list_rows(end)
        elif None not in self._predictions:
            stars = sum(each.count("*") for each in self._predictions if each)
            self.rows.border_subtitle = f"{stars:,} undecided"
        self.rows.refresh()

    def on_saved(self, message: Saved) -> None:
        saved = f"{counted(message.count, 'answer')} saved in {message.path.name}"
        self.labels.border_subtitle = content([Span(saved, "good")])

    def action_row(self, step: int) -> None:
        self.rows.action_move(step)

    def action_next_star(self) -> None:
        if not self._row_is_shown():
            return
        self.labels.focus()
        row, count = self.rows.cursor, len(self._predictions)
        if (label := self._open_label_after(self.labels.cursor)) is not None:
            self.labels.move_cursor(label)
            return
        for other in ((row + step) % count for step in range(1, count + 1)):
            prediction = self._predictions[other]
            if prediction is None or "*" in prediction:
                self._wanted_label = prediction.index("*") if prediction else None
                self.rows.move_cursor(other)
                return
        self.warn("No label is undecided. A higher s (+) is more cautious.")

    def action_settle(self, value: int) -> None:
        if not self._row_is_shown():
            return
        row, label = self.rows.cursor, self.labels.cursor
        self._answers.append((row, label, value))
        self.labels.focus()
        if (following := self._open_label_after(label)) is not None:
            self.labels.move_cursor(following)
        self._save(row)

    def action_undo(self) -> None:
        if not self._answers:
            self.warn("There is no answer to take back.")
            return
        row, self._wanted_label, _ = self._answers.pop()
        self.rows.set_count(self.rows.count, row)
        self._save(row)

    def action_caution(self, direction: int) -> None:
        beyond = [s for s in _S_STEPS[::direction] if (s - self._s) * direction > 0]
        if not beyond:
            self.warn(f"s goes no {'higher here' if direction > 0 else 'lower than 0'}.")
            return
        self._s = beyond[0]
        self._change_model()

    def action_model(self) -> None:
        if len(self._new.names) > MOST_LABELS:
            self.warn(f"A chain holds at most {MOST_LABELS} labels.")
            return
        self._chain = not self._chain
        self._change_model()

    @property
    def _model(self) -> tuple[float, bool]:
        return self._s, self._chain

    def _row_is_shown(self) -> bool:
        """An answer is for what the person sees, so none is taken while the row is changing."""
        if self._shown_row != self.rows.cursor:
            self.warn("This row is still being worked out; press the key again.")
        return self._shown_row == self.rows.cursor

    def _settled(self, rows: slice) -> Floats:
        settled = self._given[rows].copy()
        for row, label, value in self._answers:
            if rows.start <= row < rows.stop:
                settled[row - rows.start, label] = value
        return settled

    def _open_label_after(self, label: int) -> int | None:
        outer, row = self.labels.credal.outer, self.rows.cursor
        settled = self._settled(slice(row, row + 1))[0]
        later = range(label + 1, len(outer))
        return next((at for at in later if outer[at] == "*" and np.isnan(settled[at])), None)

    def _save(self, row: int) -> None:
        answers = {(row, label): value for row, label, value in self._answers}
        self.engine.submit(
            self,
            lambda: Saved(self._answer_table.save(answers), len(answers)),
            merge="save",
            must_finish=True,
        )
        self.rebuild()
        self._list_rows(row, goes_on=False)

    def _change_model(self) -> None:
        self._predictions = [None] * len(self._new.table)
        self.rows.show(self._new.table.row_ids, self._predictions, len(self._new.names))
        self.rows.border_subtitle = "working…"
        self.rebuild()
        self._list_rows(0)

    def _list_rows(self, first: int, *, goes_on: bool = True) -> None:
        """In short jobs, so that the row on screen never waits for the whole list."""
        size = _CHAIN_ROWS_PER_JOB if self._chain else _INDEPENDENT_ROWS_PER_JOB
        model, rows = self._model, slice(first, first + (size if goes_on else 1))
        settled = self._settled(rows)

        def listed() -> RowsPredicted:
            values = self._forecast(*model).predictions(settled, rows).values
            return RowsPredicted(model, first, list(map(partial_of, values)), goes_on)

        self.engine.submit(self, listed, merge="list" if goes_on else None)
