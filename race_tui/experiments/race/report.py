"""The results of the race experiment as tables, curves and data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from race_tui.experiments.race.protocol import RaceProtocol, Results, Run
from race_tui.models.learners.catalogue import LEARNERS
from race_tui.support.arrays import Floats
from race_tui.support.charts import Chart, Curve
from race_tui.support.text import counted
from race_tui.support.text_table import columns_text

ENDINGS = ("winner", "retrained", "midpoints", "precise")
_OF_A_POOL = (
    "Test accuracy in percent: the winner, a model retrained after the race, one\n"
    "trained on midpoints with no question, and one trained on the precise table\n"
)
_OF_LEARNERS = (
    "Test accuracy in percent: the winner trained on the answers, the leader with no\n"
    "question (midpoints), and the best learner trained on the precise table\n"
)


def _with_spread(values: Sequence[float], digits: int) -> str:
    if not values:
        return "-"
    spread = f" ± {np.std(values, ddof=1):.{digits}f}" if len(values) > 1 else ""
    return f"{np.mean(values):.{digits}f}{spread}"


def _by_strategy(results: Results, measure: Callable[[Run], float], digits: int) -> str:
    names = list(next(iter(results.values())))
    values = {
        data: [[measure(run) for run in runs] for runs in strategies.values()]
        for data, strategies in results.items()
    }
    rows = [(data, *(_with_spread(of, digits) for of in row)) for data, row in values.items()]
    if len(rows) > 1:
        totals = np.sum(list(values.values()), axis=0)
        rows.append(("total", *(_with_spread(of.tolist(), digits) for of in totals)))
    return columns_text(("data", *names), rows)


def _accuracies(results: Results) -> str:
    rows = [
        (
            data,
            name,
            *(
                _with_spread([100 * r.accuracy[e] for r in runs if e in r.accuracy], 1)
                for e in ENDINGS
            ),
        )
        for data, strategies in results.items()
        for name, runs in strategies.items()
    ]
    return columns_text(("data", "strategy", *ENDINGS), rows, left=(0, 1))


def text(protocol: RaceProtocol, results: Results) -> str:
    open_cells = ", ".join(
        f"{data} {np.mean([run.open_cells for run in next(iter(strategies.values()))]):.0f}"
        for data, strategies in results.items()
    )
    return "\n\n".join(
        [
            f"{protocol.recipe.description}, blurred {protocol.blurring.blur}, "
            f"{counted(protocol.repeats, 'repeat')}: mean ± standard deviation.\n"
            f"Open cells: {open_cells}.",
            (_OF_LEARNERS if protocol.recipe.family == LEARNERS else _OF_A_POOL)
            + _accuracies(results),
            "The leader's errors beyond the best model's, averaged over all steps\n"
            + _by_strategy(results, lambda run: float(np.mean(run.excess)), 2),
            "Questions to a proof\n" + _by_strategy(results, lambda run: run.questions, 1),
        ]
    )


def _padded(curves: Sequence[Sequence[float]]) -> Floats:
    """Repeats by steps. A race that is out of cells stays as it ended."""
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
    return header, (
        (data, name, repeat, step, *values, run.questions, *map(run.accuracy.get, ENDINGS))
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
