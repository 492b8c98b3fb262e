"""The registry of model families, and pools to and from plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.learners.catalogue import LEARNERS
from race_tui.models.learners.pool import OUT_OF_FOLD, OutOfFoldPool
from race_tui.models.linear.pool import LinearPool
from race_tui.models.linear.training import train_logistic, train_svm
from race_tui.models.mixed import MixedPool
from race_tui.models.pool import Kind, Pool
from race_tui.models.precomputed import PrecomputedPool
from race_tui.models.trees.ensembles.pool import EnsemblePool
from race_tui.models.trees.ensembles.training import train_boosting, train_forest
from race_tui.models.trees.pool import TreePool, train_tree
from race_tui.support.errors import InputError
from race_tui.table.limits import MAX_POOL_SIZE


@dataclass(frozen=True)
class Family:
    """A way to train one model, and the kind of pool that holds the result."""

    noun: str
    pool: type[Kind]
    train: Callable[..., Any]
    """From points, labels, a seed and a depth limit to one model's plain data."""
    takes_weights: bool = False
    """Whether `train` takes the rows' weights too, or None. If not, rows are repeated instead."""


FAMILIES = {
    "svm": Family("SVM", LinearPool, train_svm, True),
    "logistic": Family("logistic model", LinearPool, train_logistic, True),
    "tree": Family("tree", TreePool, train_tree, True),
    "forest": Family("random forest", EnsemblePool, train_forest, True),
    "boosting": Family("boosted model", EnsemblePool, train_boosting, True),
}
"""A program may add to it at any time. Its kinds then save and reopen like the others."""


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        names = ", ".join([LEARNERS, *FAMILIES])
        raise InputError(f"there is no family {name!r}; choose from {names}")
    return FAMILIES[name]


def kind_named(name: str) -> type[Kind]:
    # Of two families that share a kind, the first one holds it.
    kinds = {family.pool.kind: family.pool for family in reversed(FAMILIES.values())}
    kinds[PrecomputedPool.kind] = PrecomputedPool
    if name not in kinds:
        raise ValueError(f"unknown kind of model {name!r}; the program that adds it must run first")
    return kinds[name]


def check_pool_size(size: int, source: str) -> None:
    if not 1 <= size <= MAX_POOL_SIZE:
        raise InputError(f"{source}: a pool holds 1 to {MAX_POOL_SIZE:,} models, not {size:,}")


def pool_to_data(pool: Pool) -> list[dict[str, Any]]:
    thorough = {"thorough": True} if pool.layout.is_thorough else {}
    return [
        {"name": pool.names[model], "kind": pool.kind_of(model), **thorough, **data}
        for model, data in enumerate(pool.to_data())
    ]


def pool_from_data(models: Sequence[dict[str, Any]], layout: Layout) -> Pool:
    """Raises ValueError if the data is not a pool for this layout."""
    check_pool_size(len(models), "the models")
    if models[0].get("thorough"):
        layout = replace(layout, is_thorough=True)
    models = [{key: model[key] for key in model if key != "thorough"} for model in models]
    names, kinds = ([str(model.get(key)) for model in models] for key in ("name", "kind"))
    if set(kinds) == {OUT_OF_FOLD}:
        return OutOfFoldPool.from_data(names, models, layout, pool_from_data)
    parts = []
    for kind in dict.fromkeys(kinds):
        places = np.flatnonzero(np.array(kinds) == kind)
        data = [models[at] for at in places.tolist()]
        parts.append(
            (kind_named(kind).from_data([names[at] for at in places], data, layout), places)
        )
    return parts[0][0] if len(parts) == 1 else MixedPool(tuple(names), layout, tuple(parts))
