"""The plain-data file of models: JSON that holds numbers and names, and can run no code."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from race_tui.models.boxes import Layout
from race_tui.models.importing.portable import Feature, Portable, Weights
from race_tui.models.linear.pool import LinearModel, LinearPool
from race_tui.models.pool import Pool
from race_tui.models.trees.ensembles.pool import EnsemblePool
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.models.trees.pool import TreePool
from race_tui.support.errors import InputError
from race_tui.support.files import write_bytes
from race_tui.table.table import OTHER

FORMAT, VERSION = "race-tui models", 1


class Registered(msgspec.Struct, forbid_unknown_fields=True):
    """A model of a kind that a program has registered. It fits only the layout that it names."""

    features: dict[str, tuple[str, ...] | None]
    classes: tuple[str, ...]
    data: dict[str, Any]


class ModelsFile(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The whole file, with its models by name."""

    format: str
    version: int
    models: dict[str, Portable] = {}
    registered: dict[str, Registered] = {}

    def write(self, path: str | Path) -> None:
        write_bytes(path, msgspec.json.encode(self) + b"\n")


def export_model(pool: Pool, model: int, path: Path) -> None:
    """Write one model: as plain data if the name ends in `.json`, and else in its kind's format."""
    pool = pool.take(np.array([model]))
    if path.suffix.lower() == ".json" and pool.reads_features:
        _file_of(pool).write(path)
    elif isinstance(pool, EnsemblePool) and not pool.lists_pieces:
        raise InputError(
            f"{pool.names[0]} has many trees, which only a .json file can hold; "
            f"export it to {path.with_suffix('.json')}"
        )
    else:
        pool.export(0, path)


def _file_of(pool: Pool) -> ModelsFile:
    data, layout = {"kind": pool.kind_of(0), **pool.to_data()[0]}, pool.layout
    categories = dict(zip(layout.features, layout.categories, strict=True))
    model: Ensemble | Weights
    if data["kind"] == EnsemblePool.kind:
        model = Ensemble.from_data(data)
    elif isinstance(pool, TreePool) and pool.kind == TreePool.kind:
        model = pool.trees[0]
    elif data["kind"] == LinearPool.kind:
        model = _of_linear(msgspec.convert(data, LinearModel), layout)
    else:
        own = Registered(categories, layout.classes, data)
        return ModelsFile(FORMAT, VERSION, registered={pool.names[0]: own})
    features = [
        Feature(name, None if names is None else [n for n in names if n != OTHER])
        for name, names in categories.items()
    ]
    columns = [_for_any_table(column, layout) for column in model.columns]
    classes = [layout.classes[at] for at in model.classes]
    model = replace(model, classes=list(range(len(classes))), columns=columns)
    return ModelsFile(FORMAT, VERSION, {pool.names[0]: Portable(classes, features, model)})


def _for_any_table(column: Recoding, layout: Layout) -> Recoding:
    """What the model does with `OTHER`, it does with every category that another table brings."""
    names = layout.categories[column.feature]
    if names is None:
        return column
    named = [BLANK, *(name for name in names if name != OTHER)]
    *values, other = column.of_categories([*named, OTHER]).tolist()
    return Recoding(0).through(column.feature, dict(zip(named, values, strict=True)), other)


def _of_linear(model: LinearModel, layout: Layout) -> Weights:
    weights = np.array([score.weights or [0.0] * len(layout.inputs) for score in model.scores])
    used = np.flatnonzero(weights.any(axis=0))
    return Weights(
        [score.of_class for score in model.scores],
        [Recoding(at).of_input(layout) for at in used.tolist()],
        weights[:, used].tolist(),
        [score.intercept for score in model.scores],
    )
