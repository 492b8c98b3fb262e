"""What `skeptic predict` prints and writes."""

from typing import Any

import numpy as np

from race_tui.skeptic.io.label_table import LabelTable
from race_tui.skeptic.learning.forecast import Forecast
from race_tui.skeptic.learning.scores import Scores
from race_tui.skeptic.sets.credal import Criterion
from race_tui.skeptic.sets.vectors import MOST_LISTED, TooLargeError, partial_of, values_of
from race_tui.support.arrays import Floats
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.support.text_table import columns_text


class PredictionReport:
    def __init__(
        self,
        forecast: Forecast,
        rows: LabelTable,
        settled: Floats,
        criterion: Criterion,
        *,
        with_vectors: bool,
        progress: Progress,
    ) -> None:
        self._rows, self._settled = rows, settled
        self._values, self._intervals = forecast.predictions(settled, progress=progress)
        self._vectors: list[list[str]] = []
        if criterion is Criterion.MAXIMAL and not with_vectors:
            return
        for row, own in enumerate(settled):
            progress("deciding", row, len(settled))
            try:
                kept = forecast.credal_set(row, own).decide(criterion)
                if with_vectors and kept.size > MOST_LISTED:
                    raise TooLargeError(f"--vectors lists at most {MOST_LISTED:,} vectors a row")
            except TooLargeError as error:
                raise TooLargeError(f"{rows.grid.place(row)}: {error}") from None
            self._values[row] = values_of(kept.partial)
            if with_vectors:
                self._vectors.append(list(kept))

    def document(self) -> dict[str, Any]:
        rows = [
            {"row": name, "prediction": partial, "intervals": intervals.tolist()}
            for name, partial, intervals in self._by_row()
        ]
        for row, vectors in zip(rows, self._vectors, strict=False):
            row["vectors"] = vectors
        return {"labels": self._rows.names, "rows": rows}

    def grid(self) -> tuple[list[str], list[list[str]]]:
        """Three columns per label: its prediction and the two ends of its probability."""
        header = [self._id_heading]
        header += [name + end for name in self._rows.names for end in ("", " lower", " upper")]
        rows = []
        for name, partial, intervals in self._by_row():
            rows.append([name])
            for value, (low, high) in zip(partial, intervals, strict=True):
                rows[-1] += [value, f"{low:.10g}", f"{high:.10g}"]
        return self._with_vectors(header, rows)

    def text(self) -> str:
        rows = [
            [
                name,
                *(
                    f"{v} {low:.2f}–{high:.2f}"
                    for v, (low, high) in zip(partial, ends, strict=True)
                ),
            ]
            for name, partial, ends in self._by_row()
        ]
        header, rows = self._with_vectors([self._id_heading, *self._rows.names], rows)
        return columns_text(header, rows, left=range(len(header)))

    def summary(self) -> str:
        undecided = np.isnan(self._values)
        text = (
            f"{counted(len(undecided), 'row')}: {undecided.sum():,} of "
            f"{counted(undecided.size, 'label')} left undecided (*), "
            f"in {counted(int(undecided.any(axis=1).sum()), 'row')}."
        )
        scores = Scores.of(
            self._values, np.where(np.isnan(self._settled), self._rows.labels, np.nan)
        )
        if scores.answered:
            text += (
                f" Against the labels in {self._rows.grid.source}, {scores.wrong:,} of "
                f"{counted(scores.answered, 'prediction')} are wrong ({scores.pooled_error:.1%})."
            )
        return text

    @property
    def _id_heading(self) -> str:
        return self._rows.table.id_name or "row"

    def _by_row(self) -> list[tuple[str, str, Floats]]:
        partials = map(partial_of, self._values)
        return list(zip(self._rows.table.row_ids, partials, self._intervals, strict=True))

    def _with_vectors(
        self, header: list[str], rows: list[list[str]]
    ) -> tuple[list[str], list[list[str]]]:
        if not self._vectors:
            return header, rows
        # Braces keep a spreadsheet from reading a lone 0011 as eleven.
        sets = ("{" + ", ".join(vectors) + "}" for vectors in self._vectors)
        return [*header, "vectors"], [[*row, own] for row, own in zip(rows, sets, strict=True)]
