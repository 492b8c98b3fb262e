"""`race-tui simulate` and `race-tui ask`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from race_tui.cli.options import race, table
from race_tui.cli.showing import run_race
from race_tui.support.progress import Progress

if TYPE_CHECKING:
    from race_tui.session.session import Session


def simulate(
    ctx: typer.Context,
    data: race.Data,
    truth: race.Truth = None,
    blur: race.Blur = None,
    alpha: race.Alpha = None,
    train_share: race.TrainShare = None,
    shape: race.Shape = None,
    family: race.Family = None,
    pool_size: race.PoolSize = None,
    depth: race.Depth = None,
    models: race.Models = None,
    predictions: race.Predictions = None,
    strategy: race.Strategy = None,
    dominance: race.Dominance = None,
    budget: race.Budget = None,
    within: race.Within = None,
    cost: race.Cost = None,
    seed: race.Seed = None,
    label: table.Label = None,
    id_column: table.Id = None,
    ignore: table.Ignore = None,
    missing: table.Missing = None,
    limits: table.Limits = None,
    sheet: table.Sheet = None,
    classes: table.Classes = None,
    category: table.Category = None,
    number: table.Number = None,
    header: table.Header = None,
    save: race.Save = None,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Watch a race in which hidden true values give the answers.

    Some rows of a precise table are blurred, and the race asks for their values back. With
    --truth, all of DATA races as it is.

    Example: race-tui simulate wine --family tree --blur both
    """
    start_race(ctx.params, simulated=True)


def ask(
    ctx: typer.Context,
    data: race.Data,
    family: race.Family = None,
    pool_size: race.PoolSize = None,
    depth: race.Depth = None,
    models: race.Models = None,
    predictions: race.Predictions = None,
    strategy: race.Strategy = None,
    dominance: race.Dominance = None,
    budget: race.Budget = None,
    within: race.Within = None,
    cost: race.Cost = None,
    seed: race.Seed = None,
    label: table.Label = None,
    id_column: table.Id = None,
    ignore: table.Ignore = None,
    missing: table.Missing = None,
    limits: table.Limits = None,
    sheet: table.Sheet = None,
    classes: table.Classes = None,
    category: table.Category = None,
    number: table.Number = None,
    header: table.Header = None,
    save: race.Save = None,
    as_json: race.Json = False,
    top: race.Top = 20,
    pairs: race.Pairs = False,
) -> None:
    """Race on your table, and give the answers yourself.

    It trains 100 models, or takes your own, and asks about imprecise cells until one model is
    proven best. Every answer is saved at once.

    Example: race-tui ask wells.csv --label status --limits '*=0:'
    """
    start_race(ctx.params, simulated=False)


def start_race(params: Mapping[str, Any], *, simulated: bool) -> None:
    # The imports wait in here, so that the screen is up while they load.
    def start(progress: Progress) -> "Session":
        from race_tui.session.problem import prepare
        from race_tui.session.session import Session
        from race_tui.session.storage.paths import check_unused

        settings, save = race.settings_of(params), params.get("save")
        if save is not None:
            check_unused(Path(save))
        problem = prepare(race.sources_of(params, simulated=simulated), settings, progress)
        return Session.create(problem, settings, save, progress)

    run_race(start, params)
