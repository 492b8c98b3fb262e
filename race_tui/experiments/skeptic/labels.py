"""The naive classifier as training labels go missing, alone and against its rivals."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from race_tui.experiments.runner import Runner
from race_tui.experiments.skeptic.comparisons import ABSTAINERS, HidingTrial, RivalSet
from race_tui.skeptic.io.label_table import LabelTable
from race_tui.skeptic.learning.forecast import check_caution
from race_tui.skeptic.learning.scores import Scores
from race_tui.support.arrays import Floats
from race_tui.support.charts import Chart, Curve
from race_tui.support.errors import InputError
from race_tui.support.text_table import columns_text

MEASURES = ("IC", "CP", "pooled error")
_IC, _CP, _POOLED = range(3)


@dataclass(frozen=True)
class HidingPlan:
    """The values of s to try, the percentages of training labels to hide, and how to validate."""

    s_values: tuple[float, ...]
    hidden_percents: tuple[float, ...]
    folds: int
    repeats: int
    seed: int

    def check(self, data: LabelTable) -> None:
        for s in self.s_values:
            check_caution(s, "s")
        for percent in self.hidden_percents:
            if not 0 <= percent <= 100:
                raise InputError(f"{percent:g} is not a percentage from 0 to 100", field="hide")
        if len(data.table) < self.folds:
            raise InputError(
                f"{data.grid.source}: {len(data.table)} rows are too few for {self.folds} folds",
                field="folds",
            )


class LabelTrials:
    """Cross-validation of binary relevance on one table."""

    def __init__(
        self, runner: Runner, data: LabelTable, plan: HidingPlan, rivals: RivalSet = ABSTAINERS
    ) -> None:
        plan.check(data)
        self._name, self._plan = data.name, plan
        self.methods = rivals.methods
        s_values, percents = plan.s_values, plan.hidden_percents
        trials = [
            HidingTrial(data.table, data.labels, s_values, percent, plan.folds, (plan.seed, at))
            for at in range(plan.repeats)
            for percent in percents
        ]
        results = runner.run(data.name, rivals.work, trials, list[list[Scores]])
        figures = 100 * np.array(
            [
                (scores.incorrectness, scores.completeness, scores.pooled_error)
                for trial in results
                for by_method in trial
                for scores in by_method
            ]
        ).reshape(plan.repeats, len(percents), len(s_values), len(self.methods), len(MEASURES))
        with warnings.catch_warnings(action="ignore"):  # A model may never answer at all.
            self.means = np.nanmean(figures, axis=0)
            """Percentages by hidden share, s, method and measure."""
            self._spreads = np.nanstd(figures, axis=0)

    @property
    def pooled_errors(self) -> Floats:
        """Percentages by hidden share, s and method."""
        return np.asarray(self.means[..., _POOLED])

    def missing_text(self) -> str:
        return self._table(
            f"{self._name}, as training labels go missing, in percent\n"
            "(IC: wrong share of a row's answers, averaged over rows; CP: share of labels\n"
            "answered; pooled error: wrong share of all answers)",
            MEASURES,
            self.means[:, :, 0],
        )

    def rivals_text(self) -> str:
        gap = abs(self.means[..., _CP] - self.means[..., :1, _CP]).max()
        return self._table(
            f"{self._name}, at equal completeness: pooled error, in percent\n"
            f"(the others answer as often as the first, within {gap:.1f} points)",
            self.methods,
            self.pooled_errors,
        )

    def missing_charts(self) -> list[Chart]:
        def chart(measure: int, y_label: str) -> Chart:
            curves = [
                Curve(
                    f"s = {s:g}",
                    self._plan.hidden_percents,
                    self.means[:, at, 0, measure].tolist(),
                    self._spreads[:, at, 0, measure].tolist(),
                )
                for at, s in enumerate(self._plan.s_values)
            ]
            return Chart(self._name, "% of training labels hidden", y_label, curves)

        return [chart(_IC, "incorrectness (IC), %"), chart(_CP, "completeness (CP), %")]

    def rivals_charts(self) -> list[Chart]:
        percents = self._plan.hidden_percents

        def chart(hidden: int) -> Chart:
            means, spreads = self.means[hidden].T.tolist(), self._spreads[hidden].T.tolist()
            curves = [
                Curve(name, means[_CP][at], means[_POOLED][at], spreads[_POOLED][at])
                for at, name in enumerate(self.methods)
            ]
            title = f"{self._name}, {percents[hidden]:g}% hidden"
            return Chart(title, "completeness (CP), %", "pooled error, %", curves)

        return [chart(hidden) for hidden in sorted({0, len(percents) - 1})]

    def records(self, methods: Sequence[str]) -> Iterator[dict[str, object]]:
        for at in np.ndindex(self.means.shape):
            hidden, s, method, measure = at
            if self.methods[method] in methods and not np.isnan(self.means[at]):
                yield {
                    "data": self._name,
                    "hidden": self._plan.hidden_percents[hidden],
                    "s": self._plan.s_values[s],
                    "method": self.methods[method],
                    "measure": MEASURES[measure],
                    "mean": self.means[at],
                    "spread": self._spreads[at],
                }

    def _table(self, heading: str, names: Sequence[str], figures: Floats) -> str:
        """`figures` runs by hidden share, s and name."""
        header = ["hidden", "", *(f"s = {s:g}" for s in self._plan.s_values)]
        rows = [
            [
                "" if at else f"{percent:g}%",
                name,
                *("-" if np.isnan(value) else f"{value:.1f}" for value in by_s[:, at]),
            ]
            for percent, by_s in zip(self._plan.hidden_percents, figures, strict=True)
            for at, name in enumerate(names)
        ]
        return f"{heading}\n\n{columns_text(header, rows, left=(0, 1))}"
