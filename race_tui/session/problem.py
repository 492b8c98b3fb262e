"""What a session races on, and how it is put together from files."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from race_tui.models.families import family_named
from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.predictions_file import read_predictions
from race_tui.models.importing.weights_file import read_models
from race_tui.models.pool import Pool
from race_tui.models.precomputed import PrecomputedPool
from race_tui.models.training import Recipe, train_pool
from race_tui.race.knowledge import check_size
from race_tui.race.proof.dominance import check_published
from race_tui.race.settings import Settings
from race_tui.race.simulation.blurring import Blurring, blur
from race_tui.race.simulation.oracle import matched_truth
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.support.text import counted, listed
from race_tui.table.read import ReadOptions, read_like, read_table, require_classes
from race_tui.table.table import CategoryColumn, Table


@dataclass(frozen=True)
class Problem:
    table: Table
    pool: Pool
    name: str = "table"
    notes: tuple[str, ...] = ()
    """What the reader decided."""
    recipe: Recipe | None = None
    truth: Table | None = None
    """With it the oracle is simulated; without, it is a person."""
    test: Table | None = None
    header: tuple[str, ...] = ()
    """The columns of the file, while it is at hand."""

    @property
    def pool_description(self) -> str:
        return self.recipe.description if self.recipe else counted(len(self.pool), "own model")


@dataclass(frozen=True)
class Sources:
    data: str
    options: ReadOptions = field(default_factory=ReadOptions)
    recipe: Recipe = field(default_factory=Recipe)
    models: Path | None = None
    predictions: Path | None = None
    truth: Path | None = None
    blurring: Blurring | None = None


def prepare(sources: Sources, settings: Settings, progress: Progress = unwatched) -> Problem:
    """Everything that can be refused is refused before the pool is trained."""
    if sources.predictions and sources.blurring and sources.blurring.blur != "labels":
        raise InputError("--predictions races on labels alone, so only --blur labels goes with it")
    progress("Reading the table", 0, 1)
    options = replace(sources.options, context_only=sources.predictions is not None)
    reading = read_table(sources.data, options)
    table, truth, test = reading.table, None, None
    if sources.truth is not None:
        true = read_like(sources.truth, table, replace(options, sheet=None, limits=())).table
        table, truth = matched_truth(table, true, str(sources.truth))
    table, pool = _own_field(sources, table) or (table, None)
    require_classes(table, sources.data)
    if truth is not None:
        truth = _with_categories_of(table, truth)
    elif sources.blurring is not None:
        simulation = blur(table, sources.blurring, sources.data)
        if isinstance(pool, PrecomputedPool):
            raced = np.isin(table.row_ids, simulation.table.row_ids)
            pool = replace(pool, predictions=pool.predictions[raced])
        else:
            test = simulation.test
        table, truth = simulation.table, simulation.truth

    settings.for_columns(table, reading.header)
    recipe = sources.recipe if pool is None else None
    if pool is None:
        if settings.dominance == "published":
            check_published(family_named(sources.recipe.family).pool, len(table.classes))
        check_size(table, sources.recipe.size)
        pool = train_pool(table, sources.recipe, progress)
    notes = reading.notes
    if added := [name for name in table.classes if name not in reading.table.classes]:
        notes += (f"Classes that only the other files name: {listed(added)}",)
    return Problem(table, pool, reading.name, notes, recipe, truth, test, reading.header)


def _own_field(sources: Sources, table: Table) -> OwnModels | None:
    if sources.models is not None and sources.predictions is not None:
        raise InputError("pass --models or --predictions, not both")
    if sources.models is not None:
        return read_models(table, sources.models)
    return None if sources.predictions is None else read_predictions(table, sources.predictions)


def _with_categories_of(table: Table, truth: Table) -> Table:
    for column in table.columns:
        if isinstance(column, CategoryColumn):
            true = truth.column(column.name)
            assert isinstance(true, CategoryColumn)
            truth = truth.with_column(true.with_categories(column.categories))
    return truth
