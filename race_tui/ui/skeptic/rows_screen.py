"""The predictions for new rows, one row at a time, and a person's answers where they are unsure."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual.binding import Binding, BindingType

from race_tui.skeptic.io.answers import Answers
from race_tui.skeptic.io.words import validation_text
from race_tui.skeptic.learning.forecast import Scores
from race_tui.skeptic.learning.predictor import ModelChoice, Predictor
from race_tui.skeptic.sets.credal import Criterion, LabelLoss
from race_tui.skeptic.sets.vectors import partial_of
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.ui.race.panels.row import row_lines
from race_tui.ui.skeptic.labels_screen import WORDS, LabelsScreen
from race_tui.ui.task import Task
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.text_lines import ScrollingText


class RowsScreen(LabelsScreen):
    """A label that the file holds stays hidden while it is unsure."""

    CAUTIONS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 20, 50, 100)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,1", "answer(1)", "yes", tooltip="Answer yes to the highlighted label"),
        Binding("n,0", "answer(0)", "no", tooltip="Answer no"),
        Binding("enter", "next", "next", tooltip="Go to the next unsure label"),
        Binding("ctrl+z", "undo", "undo", tooltip="Take back the last answer"),
        Binding("right", "row(1)", "row", key_display="←→", tooltip="Go to another row"),
        Binding("left", "row(-1)", show=False),
    ]

    def __init__(
        self,
        predictor: Predictor,
        answers: Answers,
        choice: ModelChoice,
        loss: LabelLoss = LabelLoss.HAMMING,
        criterion: Criterion = Criterion.MAXIMAL,
    ) -> None:
        self._predictor, self._answers, self._choice = predictor, answers, choice
        self._new, self._row = answers.rows, 0
        self._cells = ScrollingText(classes="panel", can_focus=True)
        self._cells.border_title = "Its cells"
        super().__init__(choice.caution, loss, criterion, self._cells)
        self._searching = Task(self, self.show_progress)
        self._validating = Task(self, self.show_progress)
        self._validation = ""

    def refresh_set(self) -> None:
        choice = replace(self._choice, caution=self.caution)
        self.show_heading(f"skeptic · {self._new.name}", choice.heading)
        self._show_row(self.labels.cursor if self.labels.count else None)

        def show(scores: Scores) -> None:
            self._validation = f"{validation_text(scores)}."
            self.explain()

        self._validation = "Cross-validating…"
        self._validating.run(partial(self._predictor.cross_validate, self.caution), show)

    def explanation(self, label: int) -> list[Line]:
        (line,), outer = super().explanation(label), self.labels.credal.outer
        stated = partial_of(self._new.labels[self._row])[label]
        if outer[label] == "*":
            line = [*line, Span(" If you know, press y or n.")]
        elif label in self.labels.notes:
            line = [line[0], Span("Enter goes to the next unsure label.")]
        else:
            told = "" if stated == "*" else f" The file says {WORDS[stated]}."
            line = [*line, Span(told), Span("" if "*" in outer else " Enter goes on.")]
        return [line, [Span(self._validation, "muted")]]

    def action_row(self, step: int) -> None:
        self._row = (self._row + step) % len(self._new.table)
        self._show_row()

    def action_next(self) -> None:
        caution, start, settled = self.caution, self._row, self._answers.settled()

        def steps_to_unsure(progress: Progress) -> int:
            forecast = self._predictor.forecast(caution)
            for step in range(1, len(settled)):
                progress("looking for an unsure label", step, len(settled))
                row = (start + step) % len(settled)
                if "*" in forecast.credal_set(row, settled[row]).outer:
                    return step
            return 0

        def go(step: int) -> None:
            self.action_row(step)
            if not step and "*" not in self.labels.credal.outer:
                self.app.tell("No label is unsure. A higher caution (+) leaves more open.")

        self.set_focus(self.labels)
        if not self.is_ready:
            return
        if (label := self.labels.credal.outer.find("*", self.labels.cursor + 1)) >= 0:
            self.labels.move_cursor(label)
        else:
            self.is_ready = False  # An answer typed ahead is not meant for this row.
            self._searching.run(steps_to_unsure, go)

    def action_answer(self, value: int) -> None:
        if not self.is_ready:
            self.app.warn("This row is still being worked out; press the key again.")
            return
        self._answers.history.append((self._row, self.labels.cursor, value))
        self.set_focus(self.labels)
        self._save()
        self._show_row(self.labels.cursor, goes_on=True)

    def action_undo(self) -> None:
        if not self._answers.history:
            self.app.warn("There is no answer to take back.")
            return
        self._row, label, _ = self._answers.history.pop()
        self._save()
        self._show_row(label)

    def _show_row(self, label: int | None = None, *, goes_on: bool = False) -> None:
        """The cursor goes to `label`, or with `goes_on` or none, to the next unsure one."""
        caution, row, table = self.caution, self._row, self._new.table
        settled, stated = self._answers.settled()[row], partial_of(self._new.labels[row])

        def note(at: int) -> str:
            told = "" if stated[at] == "*" else f"; the file says {WORDS[stated[at]]}"
            return f"your answer{told}" if (row, at) in self._answers.typed else "from the file"

        def then() -> None:
            outer, at = self.labels.credal.outer, label or 0
            if label is None or goes_on:
                at = max(at, outer.find("*", at))
            self.labels.notes = {at: note(at) for at in np.flatnonzero(~np.isnan(settled)).tolist()}
            self.labels.set_count(len(outer), at)
            title = f"Row {table.row_ids[row]} · {row + 1:,} of {len(table):,}"
            self.labels.border_title = content([Span(title, "strong")])
            self._cells.show(lambda width: row_lines(table, row, "", width))

        self._searching.cancel()
        self.show(lambda: self._predictor.forecast(caution).credal_set(row, settled), then)

    def _save(self) -> None:
        typed = self._answers.typed

        def show(path: Path) -> None:
            text = f"{counted(len(typed), 'answer')} saved in {path.name}"
            self.labels.border_subtitle = content([Span(text, "good")])

        if self._answers.is_kept:
            Task(self).run(lambda progress: self._answers.save(typed), show, must_finish=True)
