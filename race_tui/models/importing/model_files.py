"""Files of models, in any mix of formats, as one pool. No format can run code."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size, pool_from_data
from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.labels_only import as_context, stored_predictions
from race_tui.models.importing.libraries.lightgbm_text import read_lightgbm
from race_tui.models.importing.libraries.xgboost_json import read_xgboost
from race_tui.models.importing.matching import Match, Origin, about, matched
from race_tui.models.importing.portable import Portable, plain_data
from race_tui.models.importing.saving import FORMAT, VERSION, ModelsFile, Registered
from race_tui.models.importing.weights_file import Scorecard, read_weights, scorecard_data
from race_tui.models.trees.ensembles.nodes import Nodes
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.limits import require_within
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions
from race_tui.table.table import NumberColumn, Table

_FEWEST_VALUES, _FEWEST_CUTS, _LEAST_SHARE = 20, 3, 0.1
"""A column is taken to be the wrong one if under a tenth of the model's cuts lie in its range. That
is judged only from this many values and cuts."""
MAX_FILE_BYTES = 256_000_000
_HEAD = 4096
_PICKLE_ENDINGS = {".pkl", ".pickle", ".joblib", ".sav", ".dill"}
_PICKLED = re.compile(
    rb"(?s)\x80[\x02-\x05]|.*ccopy_reg\n"  # Protocols 2 to 5, and the two before them.
    rb"|x[\x01\x9c\xda]|x\^.*[\0-\x08]|BZh\d1AY|\xfd7zXZ|\]\0\0|\x04\"M\x18"  # Packed by joblib.
)
_NOT_CODE = "is a pickle, which could run code when read; load it yourself and call save_models"


def read_models(
    table: Table,
    path: str | Path | Sequence[str | Path],
    *,
    only_labels: bool = False,
    model_classes: Sequence[object] = (),
    options: ReadOptions = DEFAULT_OPTIONS,
) -> OwnModels:
    """Race the models of one file or of several, with the options of `from_estimators`.

    A file is XGBoost's JSON, LightGBM's text, what `save_models` writes, or linear models' weights.
    `options` are the table's, and may describe the layout of a file of weights.
    """
    paths = [Path(path)] if isinstance(path, str | Path) else list(map(Path, path))
    if len({file.resolve() for file in paths}) < len(paths):
        raise InputError("a file is given twice", field="models")
    models = {
        (name, file): model
        for file in paths
        for name, model in (_models_in(file) or read_weights(file, table, options)).items()
    }
    check_pool_size(len(models), place := listed(map(str, paths)))
    portables: dict[Origin, Portable] = {o: m for o, m in models.items() if isinstance(m, Portable)}
    adapted, matches = matched(table, portables, model_classes, place)
    notes = [_in_order(name, m) for (name, _), m in matches.items() if m.portable.by_position]
    numbers = set(adapted.numbers)
    if coded := [column.name for column in table.numbers if column not in numbers]:
        notes.append(f"Read as categories after all, since a model encodes them: {listed(coded)}")
    data, uses = [], Counter(name for name, _ in models)
    for (name, file), model in models.items():
        with about(name, file):
            if isinstance(model, Registered):
                own = _registered_data(model, adapted, only_labels)
            else:
                own = _data(matches[name, file], only_labels)
        # A name that two files use is told apart by the file.
        in_full = str(file) if name == file.stem else f"{file}:{name}"
        data.append(own | {"name": name if uses[name] == 1 else in_full})
    table = as_context(adapted, table) if only_labels else adapted
    return OwnModels(table, pool_from_data(data, Layout.of(table))).noting(notes)


def _in_order(name: str, match: Match) -> str:
    taken = (match.sources[at].column for at in sorted(match.portable.used))
    return f"{name} names no features, so it takes in order: {listed(taken)}"


def _registered_data(model: Registered, table: Table, only_labels: bool) -> dict[str, Any]:
    layout = Layout(tuple(model.features), tuple(model.features.values()), model.classes)
    if only_labels or layout != Layout.of(table):
        raise InputError("is of a kind that races only on the features of the table it came from")
    try:
        pool_from_data([{**model.data, "name": "in this file"}], layout)
    except ValueError as error:
        raise InputError(f"cannot be used: {error}") from None
    return model.data


def _data(match: Match, only_labels: bool) -> dict[str, Any]:
    if isinstance(match.portable, Scorecard):
        data = scorecard_data(match)
    else:
        data = plain_data(model := match.bound(), match.layout)
        if match.portable.by_position and isinstance(model, Ensemble):
            _check_order(model, match.table)
    if only_labels:
        return stored_predictions(match, data)
    match.require_listed_numbers()
    return data


def _check_order(model: Ensemble, table: Table) -> None:
    """Without names, the thresholds are the only sign of which column is which."""
    splits = Nodes.of(model, layout := Layout.of(table)).splits
    for column, inputs in zip(table.features, layout.slices, strict=True):
        cuts = np.unique(splits.cut[(splits.input == inputs.start) & np.isfinite(splits.cut)])
        values = column.low[~column.open] if isinstance(column, NumberColumn) else np.empty(0)
        if len(cuts) < _FEWEST_CUTS or len(values) < _FEWEST_VALUES:
            continue
        if ((values.min() <= cuts) & (cuts <= values.max())).mean() < _LEAST_SHARE:
            raise InputError(
                "names no features, and they seem not to be the table's in order: it splits "
                f"{quoted(column.name)} between {cuts[0]:.4g} and {cuts[-1]:.4g}. Name its features"
            )


def _models_in(path: Path) -> dict[str, Portable | Registered] | None:
    """The file's models by name, or None if it may be a table of linear models."""
    try:
        content = _content(path)
        return None if content is None else _decoded(content, path.stem)
    except InputError as error:
        raise error.at(str(path)) from None
    except (ValueError, LookupError, OverflowError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path}: the model is damaged, or of another release: {cause}. If it loads in "
            "Python, write it with race_tui.save_models, or race its predictions"
        ) from None


def _content(path: Path) -> str | None:
    # A pipe can be read only once. The reader of tables says what is wrong with any other path.
    if not path.is_file() or not os.access(path, os.R_OK):
        return None
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if _PICKLED.match(head) or _PICKLE_ENDINGS & {ending.lower() for ending in path.suffixes}:
        raise InputError(_NOT_CODE)
    if head.startswith(b"{L\0\0"):
        raise InputError("is in XGBoost's binary format; save it under a name ending in .json")
    encoding = json.detect_encoding(head)
    start = head.decode(encoding, errors="replace").lstrip()
    is_json = start.startswith("{") and path.suffix.lower() not in (".jsonl", ".ndjson")
    if not (is_json or re.match(r"tree\s+version=", start)):
        return None
    require_within(path.stat().st_size, MAX_FILE_BYTES, "bytes", "the file")
    return path.read_text(encoding).lstrip()


def _decoded(content: str, stem: str) -> dict[str, Portable | Registered]:
    models: dict[str, Portable | Registered]
    if content.startswith("tree"):
        models = {stem: read_lightgbm(content)}
    elif f'"{FORMAT}"' in content:
        saved = msgspec.json.decode(content, type=ModelsFile)
        if saved.version != VERSION:
            raise InputError(f"has version {saved.version}, and this race-tui reads {VERSION}")
        models = {**saved.models, **saved.registered}
    elif '"learner"' in content:
        models = {stem: read_xgboost(content.encode())}
    else:
        raise InputError("is JSON, but not what save_models or XGBoost's save_model writes")
    if not models:
        raise InputError("holds no model")
    for model in models.values():
        if isinstance(model, Portable):
            model.model.check(len(model.features), len(model.classes))
    return models
