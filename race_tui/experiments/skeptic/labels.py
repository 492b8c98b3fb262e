"""The classifier as training labels go missing, alone and against precise models that abstain."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from race_tui.experiments.runner import Runner
from race_tui.skeptic.io.label_table import LabelTable
from race_tui.skeptic.learning.abstention import SUREST, partial_abstention, rejection
from race_tui.skeptic.learning.counts import Counts
from race_tui.skeptic.learning.forecast import Forecast, check_s
from race_tui.skeptic.learning.scores import Scores
from race_tui.support.arrays import Floats
from race_tui.support.charts import Chart, Curve
from race_tui.support.errors import InputError
from race_tui.support.text_table import columns_text
from race_tui.table.table import Table

METHODS = ("skeptic", "rejection", "partial abstention")
MEASURES = ("IC", "CP", "pooled error")
_IC, _CP, _POOLED = range(3)


@dataclass(frozen=True)
class HidingPlan:
    s_values: tuple[float, ...]
    hidden_percents: tuple[float, ...]
    folds: int
    repeats: int
    seed: int

    def check(self, data: LabelTable) -> None:
        for s in self.s_values:
            check_s(s)
        for percent in self.hidden_percents:
            if not 0 <= percent <= 100:
                raise InputError(f"--hide: {percent:g} is not a percentage from 0 to 100")
        if len(data.table) < self.folds:
            raise InputError(
                f"{data.grid.source}: {len(data.table)} rows are too few for {self.folds} folds; "
                "lower --folds"
            )


@dataclass(frozen=True)
class _Trial:
    table: Table
    labels: Floats
    s_values: tuple[float, ...]
    hidden_percent: float
    folds: int
    seed: tuple[int, int]


def _cross_validate(trial: _Trial) -> list[list[Scores]]:
    """By s and method. Trials with one seed share their folds and hide labels in one order."""
    rng = np.random.default_rng(trial.seed)
    truth = trial.labels
    skeptical = np.empty((len(trial.s_values), *truth.shape))
    precise = np.empty(truth.shape)
    for test in np.array_split(rng.permutation(len(truth)), trial.folds):
        train = np.setdiff1d(np.arange(len(truth)), test)
        turns = rng.random(truth[train].shape).argsort(axis=0)
        hidden = turns < round(len(train) * trial.hidden_percent / 100)
        counts = Counts(trial.table.take(train).features, np.where(hidden, np.nan, truth[train]))
        features = trial.table.take(test).features
        for at, s in enumerate(trial.s_values):
            skeptical[at, test] = Forecast(counts, features, len(test), s).predictions().values
        # The two ends differ only for imprecise cells, or for a label that was never seen.
        ends = Forecast(counts, features, len(test), 0).log_odds
        precise[test] = np.nan_to_num(ends, posinf=SUREST, neginf=-SUREST).mean(axis=2)

    def scores(predicted: Floats) -> list[Scores]:
        answers = int((~np.isnan(predicted)).sum())
        rivals = (rejection(precise, answers), partial_abstention(precise, answers))
        return [Scores.of(each, truth) for each in (predicted, *rivals)]

    return list(map(scores, skeptical))


class LabelTrials:
    """Cross-validation of binary relevance on one table."""

    def __init__(self, runner: Runner, data: LabelTable, protocol: HidingPlan) -> None:
        protocol.check(data)
        self._name, self._protocol = data.name, protocol
        s_values, percents = protocol.s_values, protocol.hidden_percents
        trials = [
            _Trial(data.table, data.labels, s_values, percent, protocol.folds, (protocol.seed, at))
            for at in range(protocol.repeats)
            for percent in percents
        ]
        results = runner.run(data.name, _cross_validate, trials, list[list[Scores]])
        figures = 100 * np.array(
            [
                (scores.incorrectness, scores.completeness, scores.pooled_error)
                for trial in results
                for by_method in trial
                for scores in by_method
            ]
        ).reshape(protocol.repeats, len(percents), len(s_values), len(METHODS), len(MEASURES))
        with warnings.catch_warnings(action="ignore"):  # A model may never answer at all.
            self.means = np.nanmean(figures, axis=0)
            """Percentages by hidden share, s, method and measure."""
            self._spreads = np.nanstd(figures, axis=0)

    def missing_text(self) -> str:
        return self._table(
            f"{self._name}, as training labels go missing, in percent\n"
            "(IC: wrong share of a row's answers, averaged over rows; CP: share of labels\n"
            "answered; pooled error: wrong share of all answers)",
            MEASURES,
            self.means[:, :, 0],
        )

    def abstention_text(self) -> str:
        gap = abs(self.means[..., _CP] - self.means[..., :1, _CP]).max()
        return self._table(
            f"{self._name}, at equal completeness: pooled error, in percent\n"
            f"(the precise models answer as often as the skeptic, within {gap:.1f} points)",
            METHODS,
            self.means[..., _POOLED],
        )

    def missing_charts(self) -> list[Chart]:
        def chart(measure: int, y_label: str) -> Chart:
            curves = [
                Curve(
                    f"s = {s:g}",
                    self._protocol.hidden_percents,
                    self.means[:, at, 0, measure].tolist(),
                    self._spreads[:, at, 0, measure].tolist(),
                )
                for at, s in enumerate(self._protocol.s_values)
            ]
            return Chart(self._name, "% of training labels hidden", y_label, curves)

        return [chart(_IC, "incorrectness (IC), %"), chart(_CP, "completeness (CP), %")]

    def abstention_charts(self) -> list[Chart]:
        percents = self._protocol.hidden_percents

        def chart(hidden: int) -> Chart:
            means, spreads = self.means[hidden].T.tolist(), self._spreads[hidden].T.tolist()
            curves = [
                Curve(name, means[_CP][at], means[_POOLED][at], spreads[_POOLED][at])
                for at, name in enumerate(METHODS)
            ]
            title = f"{self._name}, {percents[hidden]:g}% hidden"
            return Chart(title, "completeness (CP), %", "pooled error, %", curves)

        return [chart(hidden) for hidden in sorted({0, len(percents) - 1})]

    def records(self, methods: Sequence[str]) -> Iterator[dict[str, object]]:
        for at in np.ndindex(self.means.shape):
            hidden, s, method, measure = at
            if METHODS[method] in methods and not np.isnan(self.means[at]):
                yield {
                    "data": self._name,
                    "hidden": self._protocol.hidden_percents[hidden],
                    "s": self._protocol.s_values[s],
                    "method": METHODS[method],
                    "measure": MEASURES[measure],
                    "mean": self.means[at],
                    "spread": self._spreads[at],
                }

    def _table(self, heading: str, names: Sequence[str], figures: Floats) -> str:
        """`figures` runs by hidden share, s and name."""
        header = ["hidden", "", *(f"s = {s:g}" for s in self._protocol.s_values)]
        rows = [
            [
                "" if at else f"{percent:g}%",
                name,
                *("-" if np.isnan(value) else f"{value:.1f}" for value in by_s[:, at]),
            ]
            for percent, by_s in zip(self._protocol.hidden_percents, figures, strict=True)
            for at, name in enumerate(names)
        ]
        return f"{heading}\n\n{columns_text(header, rows, left=(0, 1))}"
