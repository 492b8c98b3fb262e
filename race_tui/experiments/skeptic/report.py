"""The three skeptical experiments, gathered into one report."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from race_tui.experiments.skeptic.labels import METHODS, LabelTrials
from race_tui.experiments.skeptic.trees import TreeTrials
from race_tui.support.charts import Chart, chart_text
from race_tui.table.write import write_grid

_COLUMNS = ("data", "labels", "epsilon", "hidden", "s", "method", "measure", "mean", "spread")


@dataclass
class SkepticReport:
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
            self._add(trials.abstention_text(), trials.abstention_charts())
        self.records += trials.records(METHODS if abstention else METHODS[:1])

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
