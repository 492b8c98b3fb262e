"""Wide files have a line per row, and long ones a line per row and model.

Either may be the table too.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import headings
from race_tui.table.infer.column_types import unlike_classes
from race_tui.table.infer.columns import Reading, build_table, texts_of
from race_tui.table.infer.plan import ANOTHER_LABEL
from race_tui.table.notation.names import is_prose, match_name, match_name_or_position
from race_tui.table.options import ReadOptions, find_columns, split_names_of
from race_tui.table.read import open_grid

_MODEL_KEYS = ("model", "model_name", "learner", "wflow_id")
Lines = dict[str, dict[int, int]]
"""Per model of a long file, its line for each row that it has."""


def split_models(
    grid: Grid, model_key: str | Sequence[str], ignore: Collection[str]
) -> tuple[Grid, list[str], Lines]:
    """A line per row with what all models share, the columns that they do not, and their lines."""
    grid.require_rows()
    size, model_key = len(grid.rows), [model_key] if isinstance(model_key, str) else model_key
    is_stated = any(match_name(text, grid.header) for text in split_names_of(model_key))
    usual = [name for text in _MODEL_KEYS if (name := match_name(text, grid.header))]
    naming = (
        find_columns(model_key, grid.header, "model_key", grid.source) if is_stated else usual[:1]
    )
    models = list(map(" ".join, zip(*map(grid.columns.__getitem__, naming), strict=True)))
    others = [name for name in grid.header if name not in naming]
    ids = _shared_ids(grid, [n for n in others if not match_name(n, ignore)], models or [""] * size)
    sizes = Counter(models)
    if len(sizes) < 2 or not (
        ids or is_stated or size == len(sizes) * sizes[models[0]] > len(sizes)
    ):
        return grid, [], {}
    places, number = {model: count() for model in sizes}, defaultdict[object, int](count().__next__)
    rows = [number[own] for own in ids or (next(places[model]) for model in models)]
    lines: Lines = {model: {} for model in sizes}
    for line, (model, row) in enumerate(zip(models, rows, strict=True)):
        lines[model][row] = line
    varying = [
        name
        for name in others
        if headings.names_predictions(name)
        or len(set(zip(rows, grid.columns[name], strict=True))) > len(number)
    ]
    is_uneven = len(set(sizes.values())) > 1 or any(map(headings.names_the_truth, varying))
    if varying == others or (is_uneven and not ids):
        raise InputError(f"{grid.source}: the models' lines differ; give each row's the same ids")
    once = grid.take(list(dict(zip(rows, range(size), strict=True)).values()))
    return once.select([name for name in others if name not in varying]), varying, lines


def _shared_ids(grid: Grid, names: Sequence[str], models: Sequence[str]) -> Sequence[str]:
    """The ids or texts that recur from model to model. If they recur within one, that is asked."""
    keys = {name: grid.columns[name] for name in names if headings.names_rows(name)}
    keys |= {name: grid.columns[name] for name in names if is_prose(grid.columns[name][:50])}
    repeats = {n: Counter(Counter(zip(models, keys[n], strict=True)).values()) for n in keys}
    unique = [name for name in keys if list(repeats[name]) == [1]]
    if shared := [keys[name] for name in unique if 3 * len(set(keys[name])) <= 2 * len(models)]:
        return shared[0]
    for name, ids in [] if any(map(headings.names_ids, unique)) else keys.items():
        # Folds and subjects differ from a long file's ids in having more lines, or uneven ones.
        if any(1 < lines <= n > repeats[name].total() / 3 for lines, n in repeats[name].items()):
            few = (n for n, own in grid.columns.items() if 1 < len(set(own)) < len(set(ids)))
            fixes = [Fix("model_key", "A,B", f"those that name a model, among {listed(few)}", True)]
            fixes.append(Fix("ignore", name, "if each line is a row of its own"))
            raise InputError(f"{grid.source}: there are several lines for each {name}", fixes=fixes)
    return ()


def read_rows(
    data: str, predictions: Sequence[Any], options: ReadOptions, model_key: str | Sequence[str] = ()
) -> Reading:
    """The table that predictions are for. Every column but the label, if any, is context."""
    grid, options = open_grid(data, options)
    is_same = any(is_same_file(data, path) for path in predictions)
    ignore = split_names_of(options.ignore)
    grid = split_models(grid, model_key, ignore)[0] if is_same else grid
    ignore = [text for text in ignore if match_name_or_position(text, grid.header)]
    options = replace(options, ignore=tuple(ignore), context_only=True, label_optional=True)
    is_named = options.label or headings.default_label(grid.header, or_truth=True)
    if is_same and not (is_named or options.unlabelled):
        texts = texts_of(grid)
        unmarked = (name for name in grid.header if not headings.names_predictions(name))
        if found := [n for n in unmarked if n not in ignore and not unlike_classes(texts[n])]:
            fixes = [ANOTHER_LABEL, Fix("unlabelled", when="if they are all models")]
            raise InputError(f"{grid.source}: the label may be any of {listed(found)}", fixes=fixes)
        options = replace(options, unlabelled=True)
    return build_table(grid, options)


def is_same_file(first: str | Path, second: Any) -> bool:
    with suppress(OSError, TypeError):
        return Path(first).samefile(second)
    return False
