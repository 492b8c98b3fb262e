"""The publication's protocol: split, blur, train a pool, and race it down to the last cell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from race_tui.experiments.runner import Runner
from race_tui.models.boxes import Boxes
from race_tui.models.learners.catalogue import LEARNERS
from race_tui.models.pool import Pool
from race_tui.models.prediction import accuracy
from race_tui.models.training import Recipe, check_trainable, train_on_midpoints, train_pool
from race_tui.race.knowledge import check_size
from race_tui.race.proof.dominance import check_published
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.race.simulation.blurring import Blurring, blur
from race_tui.race.simulation.oracle import reply
from race_tui.session.endings import kept_model
from race_tui.support.arrays import Ints
from race_tui.support.errors import InputError
from race_tui.support.text import counted
from race_tui.table.read import Reading, require_classes
from race_tui.table.table import Table


@dataclass(frozen=True)
class RaceProtocol:
    recipe: Recipe
    blurring: Blurring
    strategies: tuple[str, ...] = ()
    """Each is NAME or NAME:DOMINANCE. None given means all that apply."""
    dominance: str = "exact"
    within: float | str = 0
    repeats: int = 10

    def contenders(self, tables: Sequence[Table]) -> dict[str, Settings]:
        names = self.strategies or self._usual_strategies(tables)
        parts = {name: name.partition(":") for name in names}
        contenders = {
            name: Settings(strategy, dominance or self.dominance, within=self.within)
            for name, (strategy, _, dominance) in parts.items()
        }
        if any(settings.dominance == "published" for settings in contenders.values()):
            self._check_published(tables)
        return contenders

    def _check_published(self, tables: Sequence[Table]) -> None:
        for table in tables:
            check_published(self.recipe.kind, len(table.classes))

    def _usual_strategies(self, tables: Sequence[Table]) -> tuple[str, ...]:
        if self.blurring.blur == "labels":
            return ("regret", "racing", "committee", "model-selector", "random")
        try:
            self._check_published(tables)
        except InputError:
            return ("regret", "racing", "widest", "random")
        return ("regret", "racing", "racing:published", "widest", "random")


@dataclass(frozen=True)
class Trial:
    table: Table
    recipe: Recipe
    blurring: Blurring
    settings: Settings


@dataclass(frozen=True)
class Run:
    open_cells: int
    questions: int
    """Until the proof."""
    agreement: list[float]
    """Per step: the share of test rows on which the leader predicts as the reference model does."""
    undominated: list[int]
    excess: list[int]
    """Per step: the leader's errors on the true table, less the best model's."""
    accuracy: dict[str, float]
    """On the test rows, of each way to end up with a model."""


Results = dict[str, dict[str, list[Run]]]
"""By data, then by strategy."""


def run_protocol(protocol: RaceProtocol, readings: Sequence[Reading], runner: Runner) -> Results:
    tables: dict[str, Table] = {}
    for reading in readings:
        require_classes(reading.table, reading.name)
        check_trainable(reading.table)
        if reading.table.open_cells:
            raise InputError(
                f"{reading.name} has {counted(reading.table.open_cells, 'imprecise cell')}, and "
                "an experiment needs a precise table to hide; `race-tui check` lists them"
            )
        simulation = blur(reading.table, protocol.blurring)
        check_size(simulation.table, protocol.recipe.most_models)
        if simulation.test is None:
            raise InputError(f"no row is left to test on in {reading.name}", field="train_share")
        tables[reading.name + f" ({len(tables) + 1})" * (reading.name in tables)] = reading.table
    contenders = protocol.contenders(list(tables.values()))
    seeds = range(protocol.recipe.seed, protocol.recipe.seed + protocol.repeats)
    trials = [
        Trial(
            table,
            replace(protocol.recipe, seed=seed),
            replace(protocol.blurring, seed=seed),
            replace(settings, seed=seed),
        )
        for table in tables.values()
        for settings in contenders.values()
        for seed in seeds
    ]
    runs = iter(runner.run("Racing", run_trial, trials, Run))
    return {data: {name: [next(runs) for _ in seeds] for name in contenders} for data in tables}


def run_trial(trial: Trial) -> Run:
    simulation = blur(trial.table, trial.blurring)
    truth, test = simulation.truth, simulation.test
    assert test is not None
    pool = train_pool(simulation.table, trial.recipe)
    race = Race(simulation.table, pool, trial.settings)
    leaders, proof = [], None
    while True:
        snapshot = race.snapshot()
        leaders.append(snapshot.ranking.leader)
        proof = proof or (snapshot if snapshot.status == "proven" else None)
        if not snapshot.ranking:
            break
        race.make(reply(truth, snapshot.ranking[0]))
    assert proof is not None

    errors = race.standing.low
    best, loss = int(errors.argmin()), race.loss
    models = {at: kept_model(pool, at, truth, loss) for at in {*leaders, best}}
    on_test = {at: _predictions(model, test) for at, model in models.items()}
    agreement = np.array([(on_test[at] == on_test[best]).mean() for at in leaders])
    endings = {"winner": kept_model(pool, proof.ranking.leader, proof.table, loss)}
    if trial.recipe.family == LEARNERS:
        endings["midpoints"] = kept_model(pool, leaders[0], simulation.table, loss)
        endings["precise"] = models[best]
    else:
        tables = {"retrained": proof.table, "midpoints": simulation.table, "precise": truth}
        for name, table in tables.items():
            if not table.label.open.all():
                endings[name] = train_on_midpoints(table, trial.recipe, name, loss)
    return Run(
        open_cells=simulation.table.open_cells,
        questions=proof.step,
        agreement=agreement.round(5).tolist(),
        undominated=[milestone.undominated for milestone in race.course],
        excess=(errors - errors.min())[leaders].tolist(),
        accuracy={name: accuracy(model, test) for name, model in endings.items()},
    )


def _predictions(pool: Pool, precise: Table) -> Ints:
    return pool.predict(Boxes.of(precise).low, np.arange(len(precise)))
