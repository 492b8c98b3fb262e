"""What `skeptic predict` prints and writes."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from race_tui.skeptic.io.label_table import LabelTable
from race_tui.skeptic.io.tree_report import order_document
from race_tui.skeptic.io.words import interval_text, places_text
from race_tui.skeptic.learning.forecast import Forecast, Scores
from race_tui.skeptic.sets.credal import CredalSet, Criterion, LabelLoss
from race_tui.skeptic.sets.ranking import places
from race_tui.skeptic.sets.vectors import MOST_LISTED, TooLargeError, partial_of, values_of
from race_tui.support.arrays import Bools, Floats
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.support.text_table import columns_text


class PredictionReport:
    """The predictions for `rows`. `settled` holds the labels that are given, and NaN elsewhere.

    With `is_listed`, each row's kept vectors or rankings are listed too.
    """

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
        self._rows, self._settled, self._is_listed = rows, settled, is_listed
        self._values, self._intervals = forecast.predictions(settled, progress=progress)
        self._truth = np.where(np.isnan(settled), rows.labels, np.nan)
        self._is_ranked = loss is LabelLoss.RANKING
        self._kind = "rankings" if self._is_ranked else "vectors"
        self._orders: dict[int, Bools] = {}
        self._kept: dict[int, list[Any]] = {}
        if not is_listed and loss is LabelLoss.HAMMING and criterion is Criterion.MAXIMAL:
            return
        # The least certain rows go first, since they are the likeliest to be past a limit.
        by_doubt = np.argsort(-np.isnan(self._values).sum(axis=1), kind="stable").tolist()
        for done, row in enumerate(by_doubt):
            progress("deciding", done, len(by_doubt))
            try:
                self._decide(row, forecast.credal_set(row, settled[row]), loss, criterion)
            except TooLargeError as error:
                raise error.at(rows.grid.place(rows.grid_row(row))) from None

    @property
    def has_undecided(self) -> bool:
        return bool(np.isnan(self._values).any())

    def document(self) -> dict[str, Any]:
        rows = [
            {
                "row": name,
                "prediction": partial_of(self._values[row]),
                "intervals": self._intervals[row].tolist(),
                **(order_document(self._rows.names, self._orders[row]) if self._orders else {}),
                **({self._kind: self._kept[row]} if self._kept else {}),
            }
            for row, name in enumerate(self._rows.table.row_ids)
        ]
        return {"labels": self._rows.names, "rows": rows}

    def grid(self) -> tuple[list[str], list[list[str]]]:
        """The header and rows of the output table."""
        endings = [" first place", " last place"] if self._is_ranked else [""]

        def cells(says: Sequence[str], low: float, high: float, is_certain: bool) -> list[str]:
            return [*says, f"{low:.10g}", f"{high:.10g}"]

        return self._table([*endings, " lower", " upper"], cells)

    def text(self) -> str:
        def cells(says: Sequence[str], low: float, high: float, is_certain: bool) -> list[str]:
            word = places_text(*says) if self._is_ranked else says
            return [f"{word} {interval_text(low, high, 2, is_certain=is_certain)}"]

        header, rows = self._table([""], cells)
        return columns_text(header, rows, left=range(len(header)))

    def summary(self) -> str:
        """How much was decided, and how it compares with any labels that the rows have."""
        if self._is_ranked:
            return self._ranking_summary()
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

    def _ranking_summary(self) -> str:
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

    def _decide(self, row: int, credal: CredalSet, loss: LabelLoss, criterion: Criterion) -> None:
        if self._is_ranked:
            self._orders[row] = credal.order
            if self._is_listed:
                self._kept[row] = credal.maximal_rankings()
            return
        kept = credal.maximal_f1() if loss is LabelLoss.F1 else credal.decide(criterion)
        self._values[row] = values_of(kept.partial)
        if self._is_listed or loss is LabelLoss.F1:
            if kept.size > MOST_LISTED:
                raise TooLargeError(f"at most {MOST_LISTED:,} vectors a row can be listed")
            self._kept[row] = list(kept)

    def _table(
        self, endings: Sequence[str], cells: Callable[..., list[str]]
    ) -> tuple[list[str], list[list[str]]]:
        """Each label has a column for each of `endings`. It says a value, or two places."""
        table, lines = self._rows.table, []
        for row, name in enumerate(table.row_ids):
            says: Any = partial_of(self._values[row])
            if self._is_ranked:
                says = places(self._orders[row]).astype(str).tolist()
            is_settled = ~np.isnan(self._settled[row])
            by_label = map(cells, says, *self._intervals[row].T.tolist(), is_settled)
            lines.append([name, *chain.from_iterable(by_label)])
            if self._is_listed:
                kept = map(" > ".join, self._kept[row]) if self._is_ranked else self._kept[row]
                # Braces keep a spreadsheet from reading a lone 0011 as eleven.
                lines[-1].append(f"{{{', '.join(kept)}}}")
        names = [name + ending for name in self._rows.names for ending in endings]
        return [table.id_name or "row", *names, *[self._kind] * self._is_listed], lines
