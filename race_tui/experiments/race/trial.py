"""One race of an experiment, and what is measured on it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.families import pool_from_data
from race_tui.models.learners.catalogue import LEARNERS
from race_tui.models.pool import Pool
from race_tui.models.prediction import accuracy
from race_tui.models.training import Recipe, train_on_midpoints
from race_tui.race.knowledge import Knowledge
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.race.simulation.blurring import Simulation
from race_tui.race.simulation.oracle import reply
from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict.status import Status
from race_tui.session.endings import kept_model
from race_tui.session.prepare import train_for
from race_tui.support.arrays import Ints
from race_tui.table.table import Table

GAP_STEPS = range(10, 201)
SURE = 0.9
FORECASTS_FROM = 50


@dataclass(frozen=True)
class Trial:
    """Plain data, so that it can be fingerprinted and sent to a worker."""

    simulation: Simulation
    models: Recipe | list[dict[str, Any]]
    """How to train the pool, or the user's own as `pool_to_data` gives it."""
    settings: Settings
    steps: int | None
    """Cut the race after this many answers. Unlike a budget, the strategy does not know of it."""
    stops_early: bool
    """Stop where a real race would, not at the last cell."""


@dataclass(frozen=True)
class Run:
    """The measures of one race. Losses are in the user's numbers."""

    open_cells: int
    questions: int | None
    """Until the proof; None if the race stopped before it."""
    agreement: list[float]
    """Per step: the share of test rows on which the leader predicts as the best model does.
    Without test rows, the race's own are taken."""
    undominated: list[int]
    excess: list[int | float]
    """Per step: the leader's loss on the true table, less the best model's."""
    accuracy: dict[str, float]
    """On the test rows, of each way to end up with a model."""
    gap: float
    """The mean excess over `GAP_STEPS`, in percent of the greatest possible loss."""
    questions_to_stop: int | None
    """Until the race was confident or proven."""
    is_wrong_stop: bool
    """Whether it then named a model outside the tolerance, or one no better than that in use."""
    in_range: float | None
    """Over the steps before that, and all models: how often the 90% range held the true loss."""
    sure_steps: int
    """Those steps on which the leader's chance was at least `SURE`."""
    sure_and_best: int
    forecast_factor: float | None
    """By what factor the forecast of answers to that stop was off: the median over the steps from
    `FORECASTS_FROM` on."""
    forecast_in_range: float | None
    """Over all steps before that stop: how often the forecast's range held the answers left."""


class _Step(NamedTuple):
    leader: int
    is_sure: bool
    in_range: float
    forecast: int
    forecast_range: tuple[int, int]


def run_trial(trial: Trial) -> Run:
    table, truth, test = trial.simulation.table, trial.simulation.truth, trial.simulation.test
    if isinstance(trial.models, Recipe):
        pool = train_for(table, trial.models, trial.settings)
    else:
        pool = pool_from_data(trial.models, Layout.of(table))
    race = Race(table, pool, trial.settings)
    # With no open cell, the bounds are the losses.
    losses = Knowledge(truth, race.pool, race.loss, "exact").standing.low
    steps, stop, proof = _play(race, trial, losses)

    leaders = [step.leader for step in steps]
    excess = (losses - losses.min())[leaders]
    best = int(losses.argmin())
    elsewhere = {
        model: _predictions(race.pool.take(np.array([model])), truth)
        if test is None
        else _predictions(kept_model(race.pool, model, truth, race.loss), test)
        for model in {*leaders, best}
    }
    agreement = {model: np.mean(of == elsewhere[best]) for model, of in elsewhere.items()}
    before = steps if stop is None else steps[: stop.step]
    is_sure = np.array([step.is_sure for step in before], dtype=bool)
    # A race that has stopped keeps its last leader.
    gap = excess.take(GAP_STEPS, mode="clip").mean() / max(
        race.loss.greatest(table.label.possible), 1
    )
    return Run(
        open_cells=table.open_cells,
        questions=None if proof is None else proof.step,
        agreement=[round(float(agreement[leader]), 5) for leader in leaders],
        undominated=[milestone.undominated for milestone in race.course],
        excess=[race.loss.amount(units) for units in excess],
        accuracy=_accuracies(trial, proof or stop or race.snapshot(), leaders[0], best),
        gap=100 * float(gap),
        questions_to_stop=None if stop is None else stop.step,
        is_wrong_stop=stop is not None and _is_wrong(stop, losses),
        in_range=float(np.mean([step.in_range for step in before])) if before else None,
        sure_steps=int(is_sure.sum()),
        sure_and_best=int((is_sure & (excess[: len(before)] == 0)).sum()),
        forecast_factor=None if stop is None else _forecast_factor(before),
        forecast_in_range=_forecasts_held(before) if stop and before else None,
    )


def _play(
    race: Race, trial: Trial, losses: Ints
) -> tuple[list[_Step], Snapshot | None, Snapshot | None]:
    """Every step, the first moment that named a winner, and the first with a proof."""
    steps, stop, proof = [], None, None
    while True:
        snapshot = race.snapshot()
        estimate, leader, left = snapshot.estimate, snapshot.ranking.leader, snapshot.questions_left
        in_range = float(np.mean((estimate.low <= losses) & (losses <= estimate.high)))
        forecast = left.proof if left.confidence is None else left.confidence
        likely = left.confidence_range or left.proof_range
        steps.append(_Step(leader, estimate.chance[leader] >= SURE, in_range, forecast, likely))
        stop = stop or (snapshot if snapshot.winner else None)
        proof = proof or (snapshot if snapshot.status is Status.PROVEN else None)
        is_cut = snapshot.step in (trial.steps, trial.settings.budget)
        if is_cut or not snapshot.ranking or (stop and trial.stops_early):
            return steps, stop, proof
        race.make(reply(trial.simulation.truth, snapshot.ranking[0]))


def _is_wrong(stop: Snapshot, losses: Ints) -> bool:
    loss, incumbent = losses[stop.choice], stop.goal.incumbent
    is_no_better = incumbent not in (None, stop.choice) and loss >= losses[incumbent]
    return bool(is_no_better or loss - losses.min() > stop.tolerance)


def _forecast_factor(steps: list[_Step]) -> float | None:
    forecasts = np.array([max(step.forecast, 1) for step in steps])
    ratios = (forecasts / np.arange(len(steps), 0, -1))[FORECASTS_FROM:]
    return float(np.median(np.maximum(ratios, 1 / ratios))) if len(ratios) else None


def _forecasts_held(steps: list[_Step]) -> float:
    low, high = np.transpose([step.forecast_range for step in steps])
    left = np.arange(len(steps), 0, -1)
    return float(np.mean((low <= left) & (left <= high)))


def _accuracies(trial: Trial, end: Snapshot, first_leader: int, best: int) -> dict[str, float]:
    simulation = trial.simulation
    if simulation.test is None:
        return {}
    recipe, pool, loss = trial.models, end.pool, end.loss
    endings = {"winner": kept_model(pool, end.ranking.leader, end.table, loss)}
    if isinstance(recipe, Recipe) and recipe.family == LEARNERS:
        endings["midpoints"] = kept_model(pool, first_leader, simulation.table, loss)
        endings["precise"] = kept_model(pool, best, simulation.truth, loss)
    elif isinstance(recipe, Recipe):
        tables = {
            "retrained": end.table,
            "midpoints": simulation.table,
            "precise": simulation.truth,
        }
        for name, table in tables.items():
            if not table.label.open.all():
                endings[name] = train_on_midpoints(table, recipe, name, loss)
    return {name: accuracy(model, simulation.test) for name, model in endings.items()}


def _predictions(pool: Pool, precise: Table) -> Ints:
    return pool.predict(Boxes.of(precise).low, np.arange(len(precise)))
