"""Which races an experiment runs: every strategy on the same problems, once per seed.

With a recipe and a blurring, this is the publication's protocol: split, blur, train and race.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from race_tui.experiments.race.trial import Run, Trial, run_trial
from race_tui.experiments.runner import Runner
from race_tui.models.families import pool_to_data
from race_tui.models.linear.published import check_published
from race_tui.models.precomputed import PrecomputedPool
from race_tui.models.training import Recipe
from race_tui.options.oracle import Blurring
from race_tui.race.settings import Settings
from race_tui.race.simulation.blurring import Simulation
from race_tui.session.prepare import read_inputs
from race_tui.session.spec import PredictionsFile, RaceSpec, TruthFile
from race_tui.support.errors import InputError

Results = dict[str, dict[str, list[Run]]]
"""By data, then by strategy."""


@dataclass(frozen=True)
class RaceProtocol:
    """`specs` differ only in their data. Their seed is the first repeat's."""

    specs: Sequence[RaceSpec]
    strategies: tuple[str, ...] = ()
    """Each is NAME or NAME:DOMINANCE. None given means all that apply."""
    repeats: int = 10
    rows: int | None = None
    """Race on this many rows of a predictions file, drawn anew for each repeat."""
    steps: int | None = None
    stop_early: bool = False
    """As in `Trial`."""

    def __post_init__(self) -> None:
        spec = self.specs[0]
        if len(self.specs) > 1 and not (
            isinstance(spec.models, Recipe) and isinstance(spec.oracle, Blurring)
        ):
            raise InputError("a file of models, predictions or true values belongs to one table")
        has_files = isinstance(spec.models, PredictionsFile) and isinstance(spec.oracle, TruthFile)
        if self.rows is not None and not has_files:
            raise InputError("applies only to predictions with a file of truths", field="rows")


def run_protocol(protocol: RaceProtocol, runner: Runner) -> Results:
    """Everything that can be refused is refused before the first race."""
    repeats: dict[str, list[Trial]] = {}
    for spec in protocol.specs:
        name, trials = _repeats(spec, protocol)
        repeats[f"{name} ({len(repeats) + 1})" if name in repeats else name] = trials
    contenders = _contenders(protocol, [trials[0] for trials in repeats.values()])
    races = [
        replace(trial, settings=replace(settings, seed=trial.settings.seed))
        for trials in repeats.values()
        for settings in contenders.values()
        for trial in trials
    ]
    runs = iter(runner.run("Racing", run_trial, races, Run))
    return {
        data: {name: [next(runs) for _ in trials] for name in contenders}
        for data, trials in repeats.items()
    }


def _repeats(spec: RaceSpec, protocol: RaceProtocol) -> tuple[str, list[Trial]]:
    """The data's name, and a trial for each seed. The workers train the pools."""
    is_seeded = isinstance(spec.models, Recipe) or isinstance(spec.oracle, Blurring)
    inputs, first, trials = read_inputs(spec), spec.settings.fixed_seed, list[Trial]()
    for seed in range(first, first + protocol.repeats):
        settings = replace(spec.settings, seed=seed)
        seeded = replace(spec, settings=settings)
        if is_seeded and trials:
            inputs = read_inputs(seeded, reading=inputs.reading)
        table, truth, models = inputs.table, inputs.truth, inputs.models
        if truth is None or truth.open_cells:
            raise InputError("an experiment needs the true value of every cell", field="truth")
        if isinstance(models, Recipe) and models != seeded.models:
            raise InputError(f"{inputs.reading.name} has too few known labels for the learners")
        if protocol.rows is not None:
            assert isinstance(models, PrecomputedPool)
            order = np.random.default_rng([seed, 0]).permutation(len(table))
            rows = np.sort(order[: protocol.rows])
            table, truth, models = table.take(rows), truth.take(rows), models.take_rows(rows)
        plain = models if isinstance(models, Recipe) else pool_to_data(models)
        simulation = Simulation(table, truth, inputs.test)
        trials.append(Trial(simulation, plain, settings, protocol.steps, protocol.stop_early))
    return inputs.reading.name, trials


def _contenders(protocol: RaceProtocol, trials: Sequence[Trial]) -> dict[str, Settings]:
    """`trials` has one for each table."""
    settings, names = protocol.specs[0].settings, protocol.strategies
    if not names and not any(c.open.any() for t in trials for c in t.simulation.table.features):
        names = ("regret", "racing", "committee", "model-selector", "random")
    elif not names:
        names = ("regret", "racing", "widest", "random")
        if isinstance(trials[0].models, Recipe) and not settings.penalties:
            with suppress(InputError):
                _check_published(trials)
                names = ("regret", "racing", "racing:published", "widest", "random")
    contenders = {}
    for name in names:
        strategy, _, dominance = name.partition(":")
        dominance = dominance or settings.dominance
        contenders[name] = replace(settings, strategy=strategy, dominance=dominance)
        if dominance == "published":
            _check_published(trials)
    return contenders


def _check_published(trials: Sequence[Trial]) -> None:
    for trial in trials:
        if isinstance(trial.models, Recipe):
            check_published(trial.models.kind, len(trial.simulation.table.classes))
