"""The skeptical experiments, gathered into one report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from race_tui.experiments.skeptic.labels import LabelTrials
from race_tui.experiments.skeptic.trees import TreeTrials
from race_tui.support.charts import Chart, chart_text
from race_tui.support.text_table import columns_text
from race_tui.table.write import write_grid

_COLUMNS = ("data", "labels", "epsilon", "hidden", "s", "method", "measure", "mean", "spread")


@dataclass
class SkepticReport:
    """Tables and charts as text, and the same figures for a picture and a CSV file."""

    sections: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    records: list[dict[str, object]] = field(default_factory=list)

    def add_trees(self, trials: TreeTrials) -> None:
        self._add(trials.text(), trials.charts())
        self.records += trials.records()

    def add_labels(self, trials: LabelTrials, *, missing: bool, abstention: bool) -> None:
        if missing:
            self._add(trials.missing_text(), trials.missing_charts())
        if abstention:
            self._add(trials.rivals_text(), trials.rivals_charts())
        self.records += trials.records(trials.methods if abstention else trials.methods[:1])

    def add_models(self, by_table: Sequence[LabelTrials], s_values: Sequence[float]) -> None:
        for trials in by_table:
            self.add_labels(trials, missing=False, abstention=True)
        totals = np.nansum([trials.pooled_errors for trials in by_table], axis=(0, 1))
        rows = [
            [method, *(f"{total:.1f}" for total in by_s)]
            for method, by_s in zip(by_table[0].methods, totals.T, strict=True)
        ]
        table = columns_text(["", *(f"s = {s:g}" for s in s_values)], rows)
        self.sections.append(f"Pooled errors, summed over the tables and hidden shares\n\n{table}")

    def text(self) -> str:
        return "\n\n".join(self.sections)

    def write_csv(self, path: Path) -> None:
        def cell(value: object) -> object:
            return f"{value:.6g}" if isinstance(value, float) else value

        rows = ([cell(record.get(name)) for name in _COLUMNS] for record in self.records)
        write_grid(path, _COLUMNS, rows)

    def _add(self, table: str, charts: Iterable[Chart]) -> None:
        self.sections.append(table)
        for chart in charts:
            self.sections.append(chart_text(chart))
            self.charts.append(chart)
