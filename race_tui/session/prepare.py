"""From the description of a race to its problem: read the files, check everything, then train."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.model_files import read_models
from race_tui.models.importing.outputs import read_items, read_outputs, true_judgments
from race_tui.models.importing.predictions.layouts import read_rows
from race_tui.models.importing.predictions.read import read_predictions
from race_tui.models.learners.catalogue import LEARNERS
from race_tui.models.learners.training import lack_of_labels, untrained_notes
from race_tui.models.linear.published import check_published
from race_tui.models.pool import Pool
from race_tui.models.precomputed import PrecomputedPool
from race_tui.models.training import Recipe, check_trainable, train_pool
from race_tui.options.declaring import declared
from race_tui.options.oracle import Blurring
from race_tui.options.parsers import paths
from race_tui.race.goal import model_named
from race_tui.race.knowledge import check_size
from race_tui.race.settings import Settings
from race_tui.race.simulation.blurring import blur
from race_tui.race.simulation.truth import read_truth, with_categories_of
from race_tui.session.problem import Problem
from race_tui.session.reuse import reuse
from race_tui.session.session import Session
from race_tui.session.spec import ModelFiles, OutputsFile, PredictionsFile, RaceSpec, TruthFile
from race_tui.session.storage.paths import check_unused
from race_tui.support.progress import Progress, unwatched
from race_tui.support.text import listed
from race_tui.table.formats.files import require_companions
from race_tui.table.notation.names import sorted_names, split_names
from race_tui.table.options import ReadOptions, asking_at_once
from race_tui.table.read import Reading, read_table, require_classes
from race_tui.table.table import CategoryColumn, Table


@dataclass(frozen=True)
class Inputs:
    """A race's files, read and checked. A recipe has yet to be trained."""

    reading: Reading
    table: Table
    models: Pool | Recipe
    truth: Table | None
    test: Table | None
    notes: tuple[str, ...]


def start_session(spec: RaceSpec, progress: Progress = unwatched) -> Session:
    """A new session of this race. Unless it is given a name, it takes the time and the data's."""
    if spec.session.save is not None:
        check_unused(spec.session.save)
    return Session.create(prepare(spec, progress), spec.settings, spec.session.save, progress)


def prepare(spec: RaceSpec, progress: Progress = unwatched) -> Problem:
    inputs = read_inputs(spec, progress)
    models, notes, reading = inputs.models, inputs.notes, inputs.reading
    if isinstance(models, Recipe):
        recipe, pool = models, train_for(inputs.table, models, spec.settings, progress)
        notes += untrained_notes(pool)
    else:
        recipe, pool = None, models
    problem = Problem(inputs.table, pool, reading.name, notes, recipe, inputs.truth, inputs.test)
    return replace(
        problem,
        header=reading.header,
        limits=spec.reading.limits,
        alternatives=reading.alternatives,
    )


def train_for(
    table: Table, recipe: Recipe, settings: Settings, progress: Progress = unwatched
) -> Pool:
    """Models trained for what the race counts."""
    metric = settings.loss(table).metric
    return train_pool(table, recipe, progress, penalties=settings.penalties, metric=metric)


def read_inputs(
    spec: RaceSpec, progress: Progress = unwatched, reading: Reading | None = None
) -> Inputs:
    """Everything that can be refused is refused here, before a model is trained.

    `reading` is the table, if that has been read already.
    """
    require_companions(spec.reading, _other_files(spec))
    if reading is None:
        progress("Reading the table", 0, 1)
        if isinstance(spec.models, PredictionsFile):
            return asking_at_once(partial(_read_with, spec, progress), spec.reading)
        reading = _read_data(spec)
    table, truth, test = reading.table, None, None
    notes, is_judged = reading.notes, isinstance(spec.models, OutputsFile)
    if isinstance(spec.oracle, TruthFile) and not is_judged:
        table, truth, paired = read_truth(table, spec.oracle.truth, spec.reading)
        notes += (paired,)
    pool = None
    if own := _own_models(spec, table, progress):
        table, pool = own
        notes += own.notes
    require_classes(table, spec.data)
    if truth is not None:
        if coded := _taken_as_codes(reading.table, table):
            options = replace(spec.reading, categories=(*spec.reading.categories, *coded))
            return read_inputs(replace(spec, reading=options), progress)
        truth = with_categories_of(table, _as_raced(table, truth))
    elif isinstance(spec.oracle, TruthFile):
        truth, paired = true_judgments(table, spec.oracle.truth, spec.reading)
        notes += (paired,)
    elif isinstance(spec.oracle, Blurring):
        simulation = blur(table, spec.oracle, spec.data)
        if isinstance(pool, PrecomputedPool):
            raced = np.isin(table.row_ids, simulation.table.row_ids)
            pool = pool.take_rows(np.flatnonzero(raced))
        else:
            test = simulation.test
        table, truth = simulation.table, simulation.truth
    if spec.session.reuse is not None:
        table, pool, carried = reuse(spec.session.reuse, table, pool)
        truth, test = (each and with_categories_of(table, each) for each in (truth, test))
        notes = (carried, *notes)

    spec.settings.for_columns(table, reading.header)
    spec.settings.loss(table)
    recipe = spec.models if isinstance(spec.models, Recipe) else None
    if recipe is not None:
        check_trainable(table)
        if recipe.family == LEARNERS and (lack := lack_of_labels(table)):
            recipe = Recipe(seed=recipe.seed)
            notes += (
                f"Too few known labels for folds: {lack}. So {recipe.description} race instead, "
                "and are scored on their own training rows",
            )
        check_size(table, len(names := recipe.names_on(table)))
        if spec.settings.against is not None:
            model_named(names, spec.settings.against, "against")
        if spec.settings.dominance == "published":
            check_published(recipe.kind, len(table.classes))
    if not is_judged and (added := set(table.classes) - set(reading.table.classes)):
        notes += (f"Classes that only the other files name: {listed(sorted_names(added))}",)
    models = recipe or pool
    assert models is not None
    return Inputs(reading, table, models, truth, test, notes)


def _read_with(spec: RaceSpec, progress: Progress, options: ReadOptions) -> Inputs:
    spec = replace(spec, reading=options)
    return read_inputs(spec, progress, _read_data(spec))


def _other_files(spec: RaceSpec) -> list[Path]:
    groups = [vars(group) for group in (spec.oracle, spec.models) if group]
    names = "truth", "models", "predictions", "outputs"
    return [path for group in groups for name in names for path in paths(group.get(name, ()))]


def _taken_as_codes(as_read: Table, table: Table) -> list[str]:
    """The number columns that a model takes as categories. The truth must be read that way too."""
    numbers = [column.name for column in as_read.numbers]
    return [name for name in numbers if isinstance(table.column(name), CategoryColumn)]


def _as_raced(table: Table, truth: Table) -> Table:
    """The truth without the features that have become context."""
    raced = {column.name for column in (*table.features, table.label)}
    return replace(truth, columns=tuple(c for c in truth.columns if c.name in raced))


def _read_data(spec: RaceSpec) -> Reading:
    """The table alone, read as the race will read it."""
    options = replace(spec.reading, label_optional=not isinstance(spec.models, Recipe))
    if isinstance(spec.models, PredictionsFile):
        return read_rows(spec.data, spec.models.predictions, options, spec.models.model_key)
    if isinstance(spec.models, OutputsFile):
        return read_items(spec.data, spec.models.outputs, options, spec.models.model_key)
    return read_table(spec.data, options)


def _own_models(spec: RaceSpec, table: Table, progress: Progress) -> OwnModels | None:
    """The user's models, if any, and the table with the classes and categories that they add."""
    if isinstance(spec.models, Recipe):
        return None
    # A group's first option holds its files, and the others are keywords of its reader.
    keywords, kind = dict(vars(spec.models)), next(iter(declared(type(spec.models))))
    files = keywords.pop(kind)
    progress(f"Reading the {kind}", 0, 1)
    if isinstance(spec.models, ModelFiles):
        classes = spec.models.model_classes
        keywords["model_classes"] = split_names(f"{{{classes}}}") if classes else ()
        return read_models(table, files, options=spec.reading, **keywords)
    keywords["table_file"] = spec.data
    if isinstance(spec.models, PredictionsFile):
        positive = spec.settings.positive
        return read_predictions(table, files, spec.reading, positive=positive, **keywords)
    del keywords["absent"]  # An absent output is wrong with or without it.
    return read_outputs(table, files, spec.reading, **keywords)
