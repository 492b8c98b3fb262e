"""The JSON that XGBoost's `save_model` writes. XGBoost computes in float32 throughout."""

import re
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw

from race_tui.models.importing.libraries import boosters
from race_tui.models.importing.portable import Portable, UnsupportedError
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree, check_size
from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.limits import MAX_CLASSES, MAX_COLUMNS, require_within

_EVEN_ODDS = 1.5 * 2.0**-24
"""The greatest margin whose probability, in float32, is still 0.5."""
_OLDEST, _NEWEST = [1, 7], [3, 4]
_SIZES = {"base_score", "boost_from_average", "num_class", "num_feature", "num_target"}
_TREE_SIZES = {"num_deleted", "num_feature", "num_nodes", "num_parallel_tree", "num_trees"}


class _Known(msgspec.Struct, forbid_unknown_fields=True):
    """Every field is listed. One of the type `Raw` does not affect a prediction."""


class _Tree(_Known):
    left_children: list[int]
    right_children: list[int]
    split_indices: list[int]
    split_conditions: list[float | None]
    """A split's threshold, or a leaf's value."""
    default_left: list[int | bool]
    tree_param: dict[str, str]
    categories: list[int]
    categories_nodes: list[int]
    categories_segments: list[int]
    categories_sizes: list[int]
    base_weights: Raw
    id: Raw
    loss_changes: Raw
    parents: Raw
    split_type: Raw
    sum_hessian: Raw


class _Names(_Known):
    """A feature's categories: numbers, or the bytes of words with the offset of each."""

    values: list[int | float]
    offsets: list[int] = []
    type: int = 0


class _Trees(_Known):
    trees: list[_Tree]
    tree_info: list[int]
    gbtree_model_param: dict[str, str]
    iteration_indptr: list[int] = []
    cats: dict[str, list[_Names | int]] = {}
    weight_drop: list[float] = []
    """Dart's weight for each tree. In older releases it stands in `_Booster`."""


class _Booster(_Known):
    name: str
    model: _Trees | None = None
    gbtree: "_Booster | None" = None
    weight_drop: list[float] = []


class _Learner(_Known):
    gradient_booster: _Booster
    learner_model_param: dict[str, str]
    objective: dict[str, Any]
    attributes: dict[str, str]
    feature_names: list[str]
    feature_types: Raw


class _File(_Known):
    learner: Raw
    version: list[int]


def read_xgboost(text: bytes, *, is_live: bool = False) -> Portable:
    """Raises ValueError or LookupError if the text is damaged or has an unknown field.

    `is_live` says that it comes from an estimator, which it will be checked against.
    """
    # Some releases write NaN, which is not JSON, as the threshold of a split on categories.
    text = text.replace(b"[NaN", b"[null").replace(b",NaN", b",null")
    content, version = msgspec.structs.astuple(msgspec.json.decode(text, type=_File))
    if not is_live and not _OLDEST <= version[:2] <= _NEWEST:
        raise ValueError(f"it is from XGBoost {'.'.join(map(str, version))}, not 1.7 to 3.4")
    if re.search(rb'"name": ?"gblinear"|"size_leaf_vector": ?"(?![01]")', text):
        raise UnsupportedError("its booster is gblinear, or its trees have several outputs")
    learner = msgspec.json.decode(content, type=_Learner)
    booster, sizes = learner.gradient_booster, learner.learner_model_param
    model = (booster.gbtree or booster).model
    if model is None or booster.name not in ("gbtree", "dart"):
        raise UnsupportedError(f"its booster, {quoted(booster.name)}, is unknown")
    boosters.require_known(sizes, _SIZES)
    for stated in (model.gbtree_model_param, *(tree.tree_param for tree in model.trees)):
        boosters.require_known(stated, {*_TREE_SIZES, "size_leaf_vector"})
    if int(sizes["num_target"]) > 1:
        raise InputError("it predicts several labels at once, and a race has one")
    start, unscored = _start(learner), int(int(sizes["num_class"]) < 2)
    kept = len(model.trees)
    # After early stopping, an estimator predicts up to its best round, and a Booster with all.
    if "best_iteration" in learner.attributes and (is_live or "scikit_learn" in learner.attributes):
        per_round = (len(start) - unscored) * int(model.gbtree_model_param["num_parallel_tree"])
        kept = (int(learner.attributes["best_iteration"]) + 1) * per_round
    check_size(kept, sum(len(tree.left_children) // 2 + 1 for tree in model.trees[:kept]))
    weights = booster.weight_drop or model.weight_drop or [1.0] * kept
    trees = [
        _tree(model.trees[at], model.tree_info[at] + unscored, weights[at]) for at in range(kept)
    ]

    if version < [3, 1] and any(tree.codes_left for tree in trees):
        raise UnsupportedError("XGBoost before 3.1 does not store what its categories' codes mean")
    count = int(sizes["num_feature"])
    require_within(count, MAX_COLUMNS, "features", "the model")
    classes, columns = list(range(len(start))), list(map(Recoding, range(count)))
    ensemble = Ensemble(classes, columns, start, trees, "float32", "float32")
    names = learner.feature_names or [f"f{at}" for at in range(count)]
    portable = boosters.booster_of(ensemble, names, by_position=not learner.feature_names)
    listed: dict[int, set[int]] = {}
    for tree in trees:
        for split, codes in tree.codes_left.items():
            listed.setdefault(tree.columns[split], set()).update(codes)
    for at, seen in listed.items():
        boosters.take_as_codes(portable, at, sorted(seen), -1.0, is_categorical=False)
    for at, stored in enumerate(model.cats.get("enc", ())):
        if isinstance(stored, _Names) and stored.values:
            known = _categories(stored, names[at])
            boosters.take_as_codes(portable, at, known, -1.0, is_categorical=True)
            portable.features[at].is_closed = True
    return portable


def _start(learner: _Learner) -> list[float]:
    objective, sizes = str(learner.objective["name"]), learner.learner_model_param
    base = np.array(sizes["base_score"].strip("[]").split(","), dtype=np.float32)
    if objective in ("multi:softprob", "multi:softmax"):
        require_within(int(sizes["num_class"]), MAX_CLASSES, "classes", "the model")
        return list(np.broadcast_to(base, int(sizes["num_class"])).tolist())
    if objective == "binary:hinge":
        return [0.0, float(base[0])]
    if objective not in ("binary:logistic", "reg:logistic"):
        raise UnsupportedError(f"its objective, {quoted(objective)}, does not give a class")
    if not 0 < base[0] < 1:
        raise ValueError("its base score is no probability")
    return [_EVEN_ODDS, float(np.float32(-np.log(float(1 / base[0] - 1))))]


def _tree(tree: _Tree, score: int, weight: float) -> ScoreTree:
    left, right = np.array(tree.left_children), np.array(tree.right_children)
    numbers = np.array(tree.split_conditions, dtype=np.float32)
    # A value goes left if it is below the threshold, and a listed category goes right.
    thresholds = np.nextafter(numbers, np.float32(-np.inf))
    missing_left, turned = np.array(tree.default_left, dtype=bool), tree.categories_nodes
    left[turned], right[turned], thresholds[turned] = right[turned], left[turned], 0
    missing_left[turned] ^= True
    sets = zip(turned, tree.categories_segments, tree.categories_sizes, strict=True)
    codes = {n: tree.categories[at : at + size] for n, at, size in sets if left[n] >= 0}
    values, columns = numbers * np.float32(weight), np.array(tree.split_indices)
    return ScoreTree.of_nodes(
        (left, right), columns, thresholds, missing_left, values, score, codes
    )


def _categories(names: _Names, feature: str) -> list[Any]:
    if not names.offsets:
        return names.values
    if not all(0 <= byte < 128 for byte in names.values):
        raise UnsupportedError(
            f"XGBoost cuts short the categories of {quoted(feature)} when it stores them, since "
            "they have letters outside ASCII; put an encoder in front of it"
        )
    letters = bytes(map(int, names.values)).decode()
    return [letters[start:stop] for start, stop in pairwise(names.offsets)]
