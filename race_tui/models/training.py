"""Training a pool from a recipe. A family's models each train on a sampled completion."""

import warnings
from dataclasses import dataclass

import numpy as np

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.examples import Examples
from race_tui.models.families import family_named
from race_tui.models.learners.catalogue import LEARNERS, learners_for
from race_tui.models.learners.pool import OutOfFoldPool
from race_tui.models.learners.training import train_learners
from race_tui.models.loss import Loss, Penalties
from race_tui.models.metrics import ACCURACY, Metric
from race_tui.models.pool import Pool
from race_tui.options.models import RecipeOptions
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.support.text import counted
from race_tui.support.threads import one_thread
from race_tui.table.limits import MAX_POOL_SIZE
from race_tui.table.table import CategoryColumn, Table


@dataclass(frozen=True)
class Recipe(RecipeOptions):
    """Which models to train: `size` of one family, or the learners, which are a fixed list."""

    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.family == LEARNERS:
            for field in ("size", "depth"):
                if getattr(self, field) != getattr(Recipe, field):
                    fix = Fix("family", "tree", "to train a pool of one family", is_example=True)
                    raise InputError("the learners are a fixed list", field=field, fixes=[fix])
        else:
            family_named(self.family)
        if self.size > MAX_POOL_SIZE:
            message = f"a pool holds 1 to {MAX_POOL_SIZE:,} models, not {self.size:,}"
            raise InputError(message, field="size")

    @property
    def description(self) -> str:
        if self.family == LEARNERS:
            return LEARNERS
        return counted(self.size, family_named(self.family).noun)

    @property
    def kind(self) -> type[Pool]:
        return OutOfFoldPool if self.family == LEARNERS else family_named(self.family).pool

    def names_on(self, table: Table) -> tuple[str, ...]:
        """The models that it will try to train."""
        if self.family == LEARNERS:
            return tuple(learners_for(Layout.of(table)))
        return tuple(f"m{number}" for number in range(1, self.size + 1))


def recipe_of(pool: Pool, table: Table) -> Recipe | None:
    """None unless the pool was trained on these very rows. Other tables may have equal ids."""
    recipe, rows = pool.origin
    return recipe if rows is table.row_ids else None


@one_thread()
def train_pool(
    table: Table,
    recipe: Recipe | None = None,
    progress: Progress = unwatched,
    *,
    penalties: Penalties | None = None,
    metric: Metric = ACCURACY,
) -> Pool:
    """The models are trained for the `penalties`, as `Settings` takes them, or for the `metric`."""
    recipe, loss = recipe or Recipe(), Loss.of(table, penalties, metric)
    if recipe.family == LEARNERS:
        check_trainable(table)
        pool: Pool = train_learners(table, loss, recipe.seed, progress)
    else:
        pool = _train_family(table, recipe, loss, progress)
    object.__setattr__(pool, "origin", (recipe, table.row_ids))
    return pool


def _train_family(table: Table, recipe: Recipe, loss: Loss, progress: Progress) -> Pool:
    boxes = trainable_boxes(table)
    rng = np.random.default_rng([recipe.seed, 1])
    data = []
    for model in range(recipe.size):
        progress("Training models", model, recipe.size)
        examples = Examples.under(loss, *draw_completion(boxes, rng))
        data.append(_fit(recipe, examples, int(rng.integers(2**31))))
    return family_named(recipe.family).pool.from_data(recipe.names_on(table), data, boxes.layout)


@one_thread()
def train_on_midpoints(table: Table, recipe: Recipe, name: str, loss: Loss) -> Pool:
    """One model, on the rows whose label is known, with open features at their middle."""
    boxes = trainable_boxes(table)
    if not len(known := np.flatnonzero(~table.label.open)):
        raise InputError("no row has a known label to train on")
    boxes = boxes.take(known)
    examples = Examples.under(loss, boxes.middles(), boxes.labels.argmax(axis=1))
    data = _fit(recipe, examples, recipe.seed % 2**31)
    return family_named(recipe.family).pool.from_data([name], [data], boxes.layout)


def check_trainable(table: Table) -> None:
    if not table.features:
        raise InputError(
            "the table has no feature column to train on",
            fixes=[Fix("predictions", "FILE", "to race your own models on its labels", True)],
        )


def trainable_boxes(table: Table) -> Boxes:
    """The cells, narrowed to the numbers and categories that the rows show."""
    check_trainable(table)
    for column in table.features:
        if isinstance(column, CategoryColumn):
            table = table.with_column(column.among_shown())
    boxes = Boxes.of(table)
    return boxes.within(*boxes.observed_range())


def draw_completion(boxes: Boxes, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Points and labels, uniform over bounded boxes."""
    points = boxes.low + (boxes.high - boxes.low) * rng.random(boxes.low.shape)
    for feature in boxes.layout.category_features:
        part = boxes.layout.slices[feature]
        chosen = _draw_option(boxes.high[:, part] > 0, rng)
        points[:, part] = chosen[:, None] == np.arange(part.stop - part.start)
    return points, _draw_option(boxes.labels, rng)


def _draw_option(possible: Bools, rng: np.random.Generator) -> Ints:
    return np.asarray(((1 + rng.random(possible.shape)) * possible).argmax(axis=1))


def _fit(recipe: Recipe, examples: Examples, seed: int) -> object:
    family = family_named(recipe.family)
    weighing = {"weights": examples.weights} if family.takes_weights else {}
    examples = examples if family.takes_weights else examples.repeated()
    # An unconverged model is still a fair runner: the proof holds for whatever was fitted.
    with warnings.catch_warnings(action="ignore"):
        return family.train(examples.points, examples.labels, seed, recipe.depth, **weighing)
