"""The list of new rows, with each one's prediction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.message import Message

from race_tui.skeptic.io.answers import SettledLabels
from race_tui.skeptic.learning.forecast import Forecast
from race_tui.skeptic.sets.vectors import partial_of
from race_tui.support.text_table import fit, width_of
from race_tui.ui.engine_thread import EngineThread
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span

_Source = Callable[[], Forecast]


@dataclass
class RowsPredicted(Message):
    """Predictions for the rows from `first` on."""

    source: _Source
    first: int
    predictions: list[str]
    goes_on: bool


class RowList(LineList):
    """Predicts the rows in short jobs, so that the row on screen never waits for the whole list."""

    def __init__(
        self, engine: EngineThread, ids: Sequence[str], labels: int, settled: SettledLabels
    ) -> None:
        super().__init__(id="rows", classes="panel")
        self._engine, self._ids, self._labels, self._settled = engine, ids, labels, settled
        self._longest = max(3, *map(width_of, ids))
        self.predictions: list[str | None] = []
        """None for a row that is not worked out yet."""
        self.border_title = "Rows ← →"

    def predict_all(self, source: _Source, rows_per_job: int) -> None:
        """Start again with the forecast that `source` returns on the engine thread."""
        self._source, self._rows_per_job = source, rows_per_job
        self.predictions = [None] * len(self._ids)
        self.border_subtitle = "working…"
        self.set_count(len(self._ids))
        self._submit(0, goes_on=True)

    def predict_again(self, row: int) -> None:
        self._submit(row, goes_on=False)

    def next_open_row(self) -> int | None:
        """The next row that has a star or may have one, going round the end."""
        later = ((self.cursor + step) % self.count for step in range(1, self.count + 1))
        return next((row for row in later if "*" in (self.predictions[row] or "*")), None)

    def on_rows_predicted(self, message: RowsPredicted) -> None:
        if message.source is not self._source:
            return
        end = message.first + len(message.predictions)
        self.predictions[message.first : end] = message.predictions
        if message.goes_on and end < self.count:
            self._submit(end, goes_on=True)
        elif None not in self.predictions:
            stars = sum(each.count("*") for each in self.predictions if each)
            self.border_subtitle = f"{stars:,} undecided"
        self.refresh()

    def header(self, width: int) -> list[Line]:
        return [[Span(f"{fit('row', self._id_width(width))} says", "muted")]]

    def line(self, index: int, width: int) -> Line:
        id_width = self._id_width(width)
        name = Span(fit(self._ids[index], id_width) + " ")
        prediction = self.predictions[index]
        if prediction is None:
            return [name, Span("…", "muted")]
        if len(prediction) >= width - id_width:
            stars = prediction.count("*")
            return [name, Span(f"{stars} × *", "warning" if stars else "plain")]
        values = (Span(value, "warning" if value == "*" else "plain") for value in prediction)
        return [name, *values]

    def _id_width(self, width: int) -> int:
        return min(self._longest, max(width // 2, width - 1 - self._labels))

    def _submit(self, first: int, *, goes_on: bool) -> None:
        source, rows = self._source, slice(first, first + (self._rows_per_job if goes_on else 1))
        settled = self._settled.of_rows(rows)

        def predicted() -> RowsPredicted:
            values = source().predictions(settled, rows).values
            return RowsPredicted(source, first, list(map(partial_of, values)), goes_on)

        self._engine.submit(self, predicted, merge="list" if goes_on else None)
