"""What `skeptic predict` prints and writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from race_tui.skeptic.io.label_table import LabelTable
from race_tui.skeptic.io.tree_report import order_document
from race_tui.skeptic.io.words import interval_text, places_text
from race_tui.skeptic.learning.forecast import Forecast
from race_tui.skeptic.learning.scores import Scores
from race_tui.skeptic.sets.credal import CredalSet, Criterion, LabelLoss
from race_tui.skeptic.sets.ranking import places
from race_tui.skeptic.sets.vectors import MOST_LISTED, TooLargeError, partial_of, values_of
from race_tui.support.arrays import Bools, Floats
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.support.text_table import columns_text


class PredictionReport(ABC):
    """The predictions for `rows`. `settled` holds the labels that are given, and NaN elsewhere."""

    _COLUMN_ENDINGS: tuple[str, ...]
    """The output table's columns for each label, before those of its interval."""
    _LISTED: str
    """The heading of the column that lists each row's kept answers."""

    def __init__(
        self, forecast: Forecast, rows: LabelTable, settled: Floats, progress: Progress
    ) -> None:
        self._forecast, self._rows, self._settled = forecast, rows, settled
        self._progress = progress
        self._values, self._intervals = forecast.predictions(settled, progress=progress)
        self._truth = np.where(np.isnan(settled), rows.labels, np.nan)
        self._listings: dict[int, str] = {}
        """By row, its kept answers, if they are to be listed."""

    @property
    def has_undecided(self) -> bool:
        return bool(np.isnan(self._values).any())

    def document(self) -> dict[str, Any]:
        rows = [
            {
                "row": name,
                "prediction": partial_of(self._values[row]),
                "intervals": self._intervals[row].tolist(),
                **self._details(row),
            }
            for row, name in enumerate(self._rows.table.row_ids)
        ]
        return {"labels": self._rows.names, "rows": rows}

    def grid(self) -> tuple[list[str], list[list[str]]]:
        """The header and rows of the output table."""
        endings = (*self._COLUMN_ENDINGS, " lower", " upper")
        rows = [
            [
                text
                for cells, (low, high) in zip(self._cells(row), intervals.tolist(), strict=True)
                for text in (*cells, f"{low:.10g}", f"{high:.10g}")
            ]
            for row, intervals in enumerate(self._intervals)
        ]
        return self._framed([name + end for name in self._rows.names for end in endings], rows)

    def text(self) -> str:
        is_settled = ~np.isnan(self._settled)
        rows = [
            [
                f"{word} {interval_text(low, high, 2, is_certain=is_certain)}"
                for word, (low, high), is_certain in zip(
                    self._words(row), intervals.tolist(), is_settled[row], strict=True
                )
            ]
            for row, intervals in enumerate(self._intervals)
        ]
        header, rows = self._framed(list(self._rows.names), rows)
        return columns_text(header, rows, left=range(len(header)))

    @abstractmethod
    def summary(self) -> str:
        """How much was decided, and how it compares with any labels that the rows have."""

    @abstractmethod
    def _details(self, row: int) -> dict[str, Any]:
        """A row's other JSON keys."""

    @abstractmethod
    def _cells(self, row: int) -> list[tuple[str, ...]]:
        """For each label, its cells under `_COLUMN_ENDINGS`."""

    @abstractmethod
    def _words(self, row: int) -> list[str]:
        """For each label, its prediction in the text."""

    def _decide_rows(self, decide: Callable[[int, CredalSet], None]) -> None:
        """The least certain rows go first, since they are the likeliest to be past a limit."""
        rows = np.argsort(-np.isnan(self._values).sum(axis=1), kind="stable").tolist()
        for done, row in enumerate(rows):
            self._progress("deciding", done, len(rows))
            try:
                decide(row, self._forecast.credal_set(row, self._settled[row]))
            except TooLargeError as error:
                raise error.at(self._rows.grid.place(row)) from None

    def _framed(
        self, header: list[str], rows: list[list[str]]
    ) -> tuple[list[str], list[list[str]]]:
        """With the rows' names in front, and any listed answers behind."""
        table = self._rows.table
        header = [table.id_name or "row", *header]
        rows = [[name, *row] for name, row in zip(table.row_ids, rows, strict=True)]
        if not self._listings:
            return header, rows
        # Braces keep a spreadsheet from reading a lone 0011 as eleven.
        listed = [[*row, f"{{{self._listings[at]}}}"] for at, row in enumerate(rows)]
        return [*header, self._LISTED], listed


class VectorReport(PredictionReport):
    """Under Hamming loss or F1: the labels on which each row's kept vectors agree."""

    _COLUMN_ENDINGS = ("",)
    _LISTED = "vectors"

    def __init__(
        self,
        forecast: Forecast,
        rows: LabelTable,
        settled: Floats,
        progress: Progress,
        *,
        loss: LabelLoss,
        criterion: Criterion,
        is_listed: bool,
    ) -> None:
        super().__init__(forecast, rows, settled, progress)
        self._vectors: dict[int, list[str]] = {}

        def decide(row: int, credal: CredalSet) -> None:
            kept = credal.maximal_f1() if loss is LabelLoss.F1 else credal.decide(criterion)
            self._values[row] = values_of(kept.partial)
            if is_listed and kept.size > MOST_LISTED:
                raise TooLargeError(f"at most {MOST_LISTED:,} vectors a row can be listed")
            if is_listed or loss is LabelLoss.F1:
                self._vectors[row] = list(kept)
            if is_listed:
                self._listings[row] = ", ".join(self._vectors[row])

        if is_listed or loss is LabelLoss.F1 or criterion is not Criterion.MAXIMAL:
            self._decide_rows(decide)

    def summary(self) -> str:
        undecided = np.isnan(self._values)
        text = (
            f"{counted(len(undecided), 'row')}: {undecided.sum():,} of "
            f"{counted(undecided.size, 'label')} left undecided (*), "
            f"in {counted(int(undecided.any(axis=1).sum()), 'row')}."
        )
        scores = Scores.of(self._values, self._truth)
        if scores.answered:
            text += (
                f" Against the labels in {self._rows.grid.source}, {scores.wrong:,} of "
                f"{counted(scores.answered, 'prediction')} are wrong ({scores.pooled_error:.1%})."
            )
        return text

    def _details(self, row: int) -> dict[str, Any]:
        return {"vectors": self._vectors[row]} if self._vectors else {}

    def _cells(self, row: int) -> list[tuple[str, ...]]:
        return [(value,) for value in self._words(row)]

    def _words(self, row: int) -> list[str]:
        return list(partial_of(self._values[row]))


class RankingReport(PredictionReport):
    """Under ranking loss: the order of each row's labels that holds for every distribution."""

    _COLUMN_ENDINGS = (" first place", " last place")
    _LISTED = "rankings"

    def __init__(
        self,
        forecast: Forecast,
        rows: LabelTable,
        settled: Floats,
        progress: Progress,
        *,
        is_listed: bool,
    ) -> None:
        super().__init__(forecast, rows, settled, progress)
        self._orders: dict[int, Bools] = {}
        self._rankings: dict[int, list[tuple[str, ...]]] = {}

        def decide(row: int, credal: CredalSet) -> None:
            self._orders[row] = credal.order
            if is_listed:
                self._rankings[row] = credal.maximal_rankings()
                self._listings[row] = ", ".join(map(" > ".join, self._rankings[row]))

        self._decide_rows(decide)

    def summary(self) -> str:
        rows, labels = self._truth.shape
        ordered = right = wrong = 0
        for row, order in self._orders.items():
            truth = self._truth[row]
            ordered += int(order.sum())
            right += int(order[truth == 1][:, truth == 0].sum())
            wrong += int(order[truth == 0][:, truth == 1].sum())
        pairs = counted(rows * labels * (labels - 1) // 2, "pair")
        text = f"{counted(rows, 'row')}: {ordered:,} of {pairs} of labels are ordered."
        if right + wrong:
            text += (
                f" Of the {right + wrong:,} whose labels differ in {self._rows.grid.source}, "
                f"{wrong:,} are the wrong way round ({wrong / (right + wrong):.1%})."
            )
        return text

    def _details(self, row: int) -> dict[str, Any]:
        details = order_document(self._rows.names, self._orders[row])
        if self._rankings:
            details["rankings"] = self._rankings[row]
        return details

    def _cells(self, row: int) -> list[tuple[str, ...]]:
        return [(str(first), str(last)) for first, last in places(self._orders[row]).tolist()]

    def _words(self, row: int) -> list[str]:
        return [places_text(*ends) for ends in places(self._orders[row]).tolist()]
