"""The results of the race experiment as tables, curves and data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from race_tui.experiments.race.protocol import RaceProtocol, Results
from race_tui.experiments.race.trial import GAP_STEPS, SURE, Run
from race_tui.models.metrics import METRICS
from race_tui.models.training import Recipe
from race_tui.options.oracle import Blurring
from race_tui.race.verdict.words import confidence
from race_tui.support.arrays import Floats
from race_tui.support.charts import Chart, Curve
from race_tui.support.text import counted
from race_tui.support.text_table import columns_text

ENDINGS = ("winner", "retrained", "midpoints", "precise")
_OF_ENDINGS = (
    "Test accuracy in percent: the winner, and what training gives after the race\n"
    "(retrained), with no question (midpoints) and on the precise table\n"
)
_CALIBRATION = ("in range", "sure and best", "forecast", "wrong stops")


def _with_spread(values: Sequence[float], digits: int) -> str:
    if not values or np.isnan(values).any():
        return "-"
    spread = f" ± {np.std(values, ddof=1):.{digits}f}" if len(values) > 1 else ""
    return f"{np.mean(values):.{digits}f}{spread}"


def _by_strategy(results: Results, measure: Callable[[Run], float | None], digits: int) -> str:
    """A dash stands where some race stopped too early to have the measure."""
    names = list(next(iter(results.values())))
    values = {
        data: np.array([[measure(run) for run in runs] for runs in strategies.values()], float)
        for data, strategies in results.items()
    }
    rows = [
        (data, *(_with_spread(of.tolist(), digits) for of in row)) for data, row in values.items()
    ]
    if len(rows) > 1:
        totals = np.sum(list(values.values()), axis=0)
        rows.append(("total", *(_with_spread(of.tolist(), digits) for of in totals)))
    return columns_text(("data", *names), rows)


def _by_race(results: Results, header: Sequence[str], of: Callable[[list[Run]], list[str]]) -> str:
    """A line for each table and strategy."""
    rows = [(data, name, *of(runs)) for data in results for name, runs in results[data].items()]
    return columns_text(("data", "strategy", *header), rows, left=(0, 1))


def _accuracies(runs: list[Run]) -> list[str]:
    by_ending = ([100 * run.accuracy[e] for run in runs if e in run.accuracy] for e in ENDINGS)
    return [_with_spread(values, 1) for values in by_ending]


def _share(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def _calibration(runs: list[Run]) -> list[str]:
    in_range = [run.in_range for run in runs if run.in_range is not None]
    held = [run.forecast_in_range for run in runs if run.forecast_in_range is not None]
    stops = sum(run.questions_to_stop is not None for run in runs)
    return [
        _share(sum(in_range), len(in_range)),
        _share(sum(run.sure_and_best for run in runs), sum(run.sure_steps for run in runs)),
        _share(sum(held), len(held)),
        f"{sum(run.is_wrong_stop for run in runs)} of {stops}",
    ]


def _opening(protocol: RaceProtocol, results: Results) -> str:
    spec = protocol.specs[0]
    parts = [spec.models.description if isinstance(spec.models, Recipe) else "Your own models"]
    if isinstance(spec.oracle, Blurring):
        parts.append(f"blurred {spec.oracle.blur}")
    parts.append(counted(protocol.repeats, "repeat"))
    open_cells = ", ".join(
        f"{data} {np.mean([run.open_cells for run in next(iter(strategies.values()))]):.0f}"
        for data, strategies in results.items()
    )
    return f"{', '.join(parts)}: mean ± standard deviation.\nOpen cells: {open_cells}."


def text(protocol: RaceProtocol, results: Results) -> str:
    settings, sections = protocol.specs[0].settings, [_opening(protocol, results)]
    if any(run.accuracy for *_, run in _runs(results)):
        sections.append(_OF_ENDINGS + _by_race(results, ENDINGS, _accuracies))
    loss = "penalty points" if settings.penalties else "errors"
    if not (metric := METRICS[settings.metric]).is_additive:
        loss = f"lost points of {metric.title}"
    sections += [
        "How often the true loss was in its 90% range; the leader was best when its chance was\n"
        f"{SURE:.0%} or more; and the answers left were in the forecast's range\n"
        + _by_race(results, _CALIBRATION, _calibration),
        f"The leader's {loss} beyond the best model's, averaged over all steps\n"
        + _by_strategy(results, lambda run: float(np.mean(run.excess)), 2),
        f"The same over steps {GAP_STEPS[0]} to {GAP_STEPS[-1]}, in percent of the greatest "
        "possible loss\n" + _by_strategy(results, lambda run: run.gap, 3),
    ]
    if settings.confidence is not None:
        sections.append(
            f"Questions to {confidence(settings)}, or to a proof if sooner\n"
            + _by_strategy(results, lambda run: run.questions_to_stop, 1)
        )
    sections.append("Questions to a proof\n" + _by_strategy(results, lambda r: r.questions, 1))
    return "\n\n".join(sections)


def _padded(curves: Sequence[Sequence[float]]) -> Floats:
    """Repeats by steps. A shorter race is padded with its last value."""
    longest = max(map(len, curves))
    return np.array([np.pad(curve, (0, longest - len(curve)), "edge") for curve in curves], float)


def charts(results: Results) -> list[Chart]:
    def curves(strategies: dict[str, list[Run]], field: str) -> Iterator[Curve]:
        for name, runs in strategies.items():
            values = _padded([getattr(run, field) for run in runs])
            error = values.std(axis=0) / np.sqrt(max(len(runs) - 1, 1))
            yield Curve(name, range(values.shape[1]), values.mean(axis=0).tolist(), error.tolist())

    return [
        Chart(data, "questions", meaning, list(curves(strategies, field)))
        for data, strategies in results.items()
        for field, meaning in (
            ("agreement", "leader's agreement with the reference"),
            ("undominated", "undominated models"),
        )
    ]


def _runs(results: Results) -> Iterator[tuple[str, str, int, Run]]:
    for data, strategies in results.items():
        for name, runs in strategies.items():
            for repeat, run in enumerate(runs, 1):
                yield data, name, repeat, run


def grid(results: Results) -> tuple[list[str], Iterator[Sequence[object]]]:
    """One line per step of every race."""
    header = ["data", "strategy", "repeat", "step", "agreement", "undominated", "excess_errors"]
    header += ["questions_to_proof", *(f"{ending}_accuracy" for ending in ENDINGS)]
    header += ["gap", "questions_to_stop"]

    def of_race(run: Run) -> tuple[object, ...]:
        return run.questions, *map(run.accuracy.get, ENDINGS), run.gap, run.questions_to_stop

    return header, (
        (data, name, repeat, step, *values, *of_race(run))
        for data, name, repeat, run in _runs(results)
        for step, values in enumerate(zip(run.agreement, run.undominated, run.excess, strict=True))
    )


def document(results: Results) -> dict[str, Any]:
    return {
        "runs": [
            {"data": data, "strategy": name, "repeat": repeat, **asdict(run)}
            for data, name, repeat, run in _runs(results)
        ]
    }
