"""Linear models and scorecards from any tool, as a table with a row of weights per class."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from race_tui.models.families import check_pool_size
from race_tui.models.importing.matching import Match, absent
from race_tui.models.importing.portable import Feature, Portable, Weights
from race_tui.models.linear.pool import KEY_COLUMNS, LinearPool, linear_model
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.support.arrays import Floats
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.formats.files import read_companion
from race_tui.table.formats.grid import Grid
from race_tui.table.limits import MAX_MAGNITUDE
from race_tui.table.notation.intervals import is_numeric, parse_number, shown_mark
from race_tui.table.notation.names import match_name
from race_tui.table.options import ReadOptions
from race_tui.table.table import Mark, Table


class Scorecard(Portable):
    """A model from such a file. If it names one class, a score of 0 stands for the other."""

    adds_other = False


def read_weights(path: Path, table: Table, options: ReadOptions) -> dict[str, Scorecard]:
    # A last row called "average" or "total" is a model.
    grid = read_companion(path, options, totals=False)
    keys = [match_name(key, grid.header) or "" for key in KEY_COLUMNS]
    if "" in keys:
        cause = f"a file of models has the columns {listed(KEY_COLUMNS)}, and one per feature"
        raise InputError(f"{path}: there is no column {KEY_COLUMNS[keys.index('')]!r}; {cause}")
    rows_of: dict[str, list[int]] = {}
    for row, (name, own) in enumerate(zip(*(grid.columns[key] for key in keys[:2]), strict=True)):
        if not (name and own):
            raise InputError(f"{grid.place(row, keys[bool(name)])}: is empty")
        rows_of.setdefault(name, []).append(row)
    check_pool_size(len(rows_of), grid.source)
    names = [column.name for column in table.features]
    # Words under a name that is no feature's are remarks, and cannot be misnamed weights.
    weighted = [
        name
        for name, texts in grid.columns.items()
        if name not in keys and name not in grid.unnamed
        if any(map(is_numeric, texts)) or match_name(name.partition("=")[0], names)
    ]
    features = [Feature(name, takes_blank=False) for name in weighted]
    columns, models = list(map(Recoding, range(len(features)))), {}
    numbers = _numbers(grid, [keys[2], *weighted], table.decimal)
    for name, rows in rows_of.items():
        scores = numbers[rows]
        model = Weights([*range(len(rows))], columns, scores[:, 1:].tolist(), scores[:, 0].tolist())
        models[name] = Scorecard([grid.columns[keys[1]][row] for row in rows], features, model)
    return models


def scorecard_data(match: Match) -> dict[str, Any]:
    """Each weight is that of one input of the layout. Each feature must have its weights, once."""
    layout, classes, model, places = match.layout, match.classes, match.portable.model, []
    assert isinstance(model, Weights)
    unweighted = {source: at for at, source in enumerate(layout.inputs)}
    for feature, source in zip(match.portable.features, match.sources.values(), strict=True):
        if source not in unweighted:
            twice = InputError(f"has {quoted(feature.name)} twice")
            raise twice if source in layout.inputs else absent(match.table, feature.name)
        places.append(unweighted.pop(source))
    weighted = {source.column for source in match.sources.values()}
    if lacking := [name for name in layout.features if name not in weighted]:
        fix = Fix("ignore", lacking[0], "if no model uses it")
        raise InputError(f"has no column for the feature {quoted(lacking[0])}", fixes=[fix])
    if len(classes) == 1 and len(layout.classes) != 2:
        raise InputError(
            f"has one row, but the classes are {listed(layout.classes)}; "
            "give one row per model and class"
        )
    classes = classes if len(classes) > 1 else [1 - classes[0], *classes]
    weights = np.zeros((len(model.weights), len(layout.inputs)))
    weights[:, places] = model.weights
    return {"kind": LinearPool.kind, **linear_model(classes, weights, np.array(model.intercepts))}


def _numbers(grid: Grid, names: list[str], table_mark: Mark | None) -> Floats:
    """A blank weight is 0, as on a scorecard that does not use the feature."""
    texts = np.array([[text or "0" for text in grid.columns[name]] for name in names], object).T
    with suppress(ValueError):
        if (np.abs(plain := texts.astype(float)) <= MAX_MAGNITUDE).all():
            return plain
    # Programs write weights with points, whatever the table's mark.
    mark = shown_mark(set(texts.flat)) or ("," if grid.delimiter == ";" else table_mark)
    mark = mark if any("," in text for text in texts.flat) else "."
    numbers = np.zeros(texts.shape)
    for (row, at), text in np.ndenumerate(texts):
        try:
            numbers[row, at] = parse_number(text, decimal=mark)
        except InputError as error:
            raise error.at(grid.place(row, names[at])) from None
    return numbers
