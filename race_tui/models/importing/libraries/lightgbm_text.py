"""The text that LightGBM's `save_model` writes."""

import re
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from race_tui.models.importing.libraries import boosters
from race_tui.models.importing.portable import Portable, UnsupportedError
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree, check_size, finite
from race_tui.support.text import quoted
from race_tui.table.limits import MAX_CLASSES, require_within

_ZERO = float(np.float32(1e-35))
"""LightGBM reads any number up to this size as 0."""
_CATEGORICAL, _DEFAULT_LEFT = 1, 2
"""The low bits of `decision_type`. The next two say what counts as missing."""
_NOTHING_MISSING, _ZERO_MISSING = 0, 1
_Fields = dict[str, str]
_HEADER = """tree version num_class num_tree_per_iteration label_index max_feature_idx objective
average_output feature_names monotone_constraints feature_infos tree_sizes"""
_TREE = """num_leaves num_cat split_feature split_gain threshold decision_type left_child
right_child leaf_value leaf_weight leaf_count internal_value internal_weight internal_count
cat_boundaries cat_threshold is_linear shrinkage leaf_const num_features leaf_features leaf_coeff"""


def read_lightgbm(text: str) -> Portable:
    """Raises ValueError or LookupError if the text is damaged or has an unknown field."""
    body, end, rest = "\n".join(map(str.rstrip, text.split("\n"))).partition("\nend of trees")
    if not end or ("\nparameters:" in rest and "\nend of parameters" not in rest):
        raise ValueError("it is cut short")
    head, *blocks = body.split("\nTree=")
    check_size(len(blocks), sum(map(int, re.findall(r"\nnum_leaves=(\d+)", body))))
    if (version := re.findall(r"\nversion=(.*)", head)[0]) not in ("v3", "v4"):
        raise ValueError(f"it is from LightGBM {version}, not v3 or v4")
    header = _fields(head, _HEADER)
    fields = [_fields(block.partition("\n")[2], _TREE) for block in blocks]
    objective = header.get("objective", "custom").partition(" ")[0]
    if objective not in ("binary", "cross_entropy", "multiclass", "multiclassova"):
        raise UnsupportedError(f"its objective, {quoted(objective)}, does not give a class")
    scores = int(header["num_tree_per_iteration"])
    require_within(scores, MAX_CLASSES, "classes", "the model")
    if scores < 1 or len(blocks) % scores or len(blocks) != len(header["tree_sizes"].split()):
        raise ValueError("some of its trees are missing")
    trees = [_tree(tree, at % scores + (scores == 1)) for at, tree in enumerate(fields)]

    names, ranges = header["feature_names"].split(" "), header["feature_infos"].split(" ")
    classes, columns = list(range(max(scores, 2))), list(map(Recoding, range(len(names))))
    for tree in fields:
        is_gap = _numbers(tree, "decision_type", int) & 0b1101 == _ZERO_MISSING << 2
        for at in set(_numbers(tree, "split_feature", int)[is_gap].tolist()):
            columns[at] = Recoding(at, gap=(-_ZERO, _ZERO))
    ensemble = Ensemble(classes, columns, [0.0] * len(classes), trees)
    by_position = names == [f"Column_{at}" for at in range(len(names))]
    portable = boosters.booster_of(ensemble, names, by_position=by_position)
    by_codes = [at for at, info in enumerate(ranges) if info[0] != "[" and info != "none"]
    for at in by_codes:
        codes = [code for code in map(int, ranges[at].split(":")) if code >= 0]
        boosters.take_as_codes(portable, at, codes, None, is_categorical=False)
    for at, known in _pandas_categories(rest, by_codes, ranges).items():
        boosters.take_as_codes(portable, at, known, None, is_categorical=True)
        # If the list may be another column's, a value outside it would show that.
        portable.features[at].is_closed = _has_rival(known, ranges)
    return portable


def _fields(block: str, known: str) -> _Fields:
    fields = dict(line.partition("=")[::2] for line in block.split("\n") if line)
    boosters.require_known(fields, known.split())
    return fields


def _numbers(fields: _Fields, key: str, dtype: type[Any]) -> NDArray[Any]:
    return np.array(fields[key].split(), dtype=dtype)


def _tree(fields: _Fields, score: int) -> ScoreTree:
    if fields.get("is_linear", "0") != "0":
        raise UnsupportedError("its leaves are linear models (linear_tree)")
    kinds, thresholds = _numbers(fields, "decision_type", int), _numbers(fields, "threshold", float)
    on_codes = kinds & _CATEGORICAL > 0
    # Where nothing counts as missing, NaN is read as 0. Among categories it goes right.
    missing_left = np.where(kinds >> 2 == _NOTHING_MISSING, thresholds >= 0, kinds & _DEFAULT_LEFT)
    codes_left = {}
    for split in np.flatnonzero(on_codes).tolist():
        start, stop = _numbers(fields, "cat_boundaries", int)[int(thresholds[split]) :][:2]
        words = _numbers(fields, "cat_threshold", int)[start:stop]
        codes_left[split] = np.flatnonzero(words[:, None] >> np.arange(32) & 1).tolist()
    beside_zero = np.where(thresholds < 0, np.nextafter(-_ZERO, -1), _ZERO)
    return ScoreTree(
        _numbers(fields, "leaf_value", float).tolist(),
        score,
        _numbers(fields, "split_feature", int).tolist(),
        finite(np.where(np.abs(thresholds) <= _ZERO, beside_zero, thresholds)),
        _numbers(fields, "left_child", int).tolist(),
        _numbers(fields, "right_child", int).tolist(),
        np.flatnonzero((missing_left > 0) & ~on_codes).tolist(),
        codes_left,
    )


def _pandas_categories(footer: str, by_codes: list[int], ranges: list[str]) -> dict[int, list[Any]]:
    """The file lists the categories of each categorical column, but not which column it is."""
    line = re.search(r"^pandas_categorical:(.*)$", footer, re.MULTILINE)
    lists = line and msgspec.json.decode(line[1], type=list[list[str | int | float | bool]] | None)
    if not lists:
        return {}
    stated = re.search(r"^\[categorical_feature: ([\d,]+)\]$", footer, re.MULTILINE)
    places = sorted(map(int, stated[1].split(","))) if stated else by_codes
    known = dict(zip(places, lists, strict=False))
    if len(places) != len(lists) or not all(
        _can_code(known[at], ranges[at], ranges) for at in known
    ):
        raise UnsupportedError(
            "it does not say which features its lists of categories belong to, as happens with "
            "ordered categoricals; put an encoder in front of it"
        )
    return known


def _can_code(categories: list[Any], info: str, ranges: list[str]) -> bool:
    """Whether the codes that a feature was fitted on can only be positions in this list."""
    codes = {int(code) for code in re.findall(r"(?<![-\d])\d+", info)}
    is_undecidable = codes <= set(categories) and _has_rival(categories, ranges)
    return max(codes, default=0) < len(categories) and not is_undecidable


def _has_rival(categories: list[Any], ranges: list[str]) -> bool:
    """Whether a list of numbers may belong to an ordered categorical, which looks like a number."""
    is_numbers = not any(isinstance(category, str) for category in categories)
    return (
        is_numbers
        and categories != list(range(len(categories)))
        and f"[0:{len(categories) - 1}]" in ranges
    )
