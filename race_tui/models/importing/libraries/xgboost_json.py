"""The JSON that XGBoost's `save_model` writes. XGBoost computes in float32 throughout."""

from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from race_tui.models.importing.libraries.boosters import Booster, coded
from race_tui.models.importing.portable import Feature, Portable, UnsupportedError
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble, ScoreTree, check_size
from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.limits import MAX_CLASSES, MAX_COLUMNS, require_within

_EVEN_ODDS = 1.5 * 2.0**-24
"""The greatest margin whose probability, in float32, is still 0.5."""


class _Tree(msgspec.Struct):
    left_children: list[int]
    right_children: list[int]
    split_indices: list[int]
    split_conditions: list[float | None]
    """A split's threshold, or a leaf's value."""
    default_left: list[int | bool]
    tree_param: dict[str, str]
    categories: list[int] = []
    categories_nodes: list[int] = []
    categories_segments: list[int] = []
    categories_sizes: list[int] = []


class _Names(msgspec.Struct):
    """A feature's categories: numbers, or the bytes of words with the offset of each."""

    values: list[int | float]
    offsets: list[int] = []


class _Trees(msgspec.Struct):
    trees: list[_Tree] = []
    tree_info: list[int] = []
    gbtree_model_param: dict[str, str] = {}
    cats: dict[str, list[_Names | int]] = {}


class _Booster(msgspec.Struct):
    name: str
    model: _Trees = msgspec.field(default_factory=_Trees)
    gbtree: "_Booster | None" = None
    weight_drop: list[float] = []


class _Learner(msgspec.Struct):
    gradient_booster: _Booster
    learner_model_param: dict[str, str]
    objective: dict[str, Any]
    attributes: dict[str, str] = {}
    feature_names: list[str] = []


class _File(msgspec.Struct):
    learner: _Learner
    version: list[int]


def read_xgboost(text: bytes) -> Booster:
    """Raises ValueError or LookupError if the text is damaged."""
    # Some releases write NaN, which is not JSON, as the threshold of a split on categories.
    text = text.replace(b"[NaN", b"[null").replace(b",NaN", b",null")
    learner, version = msgspec.structs.astuple(msgspec.json.decode(text, type=_File))
    booster, sizes = learner.gradient_booster, learner.learner_model_param
    if booster.name not in ("gbtree", "dart"):
        raise UnsupportedError(f"its booster is {quoted(booster.name)}, which has no trees")
    if int(sizes.get("num_target", 1)) > 1:
        raise InputError("it predicts several labels at once, and a race has one")
    model, start = (booster.gbtree or booster).model, _start(learner)
    unscored = int(int(sizes["num_class"]) < 2)
    kept = _trees_in_use(learner, model, len(start) - unscored)
    check_size(kept, sum(len(tree.left_children) // 2 + 1 for tree in model.trees[:kept]))
    weights = booster.weight_drop or [1.0] * kept
    trees = [
        _tree(model.trees[at], model.tree_info[at] + unscored, weights[at]) for at in range(kept)
    ]

    if version < [3, 1] and any(tree.codes_left for tree in trees):
        raise UnsupportedError("XGBoost before 3.1 does not store what its categories' codes mean")
    features, columns, known = _features(learner, model, trees)
    classes = list(range(len(start)))
    ensemble = Ensemble(classes, columns, start, trees, "float32", "float32")
    portable = Portable(list(map(str, classes)), features, ensemble, not learner.feature_names)
    return Booster(portable, known)


def _features(
    learner: _Learner, model: _Trees, trees: list[ScoreTree]
) -> tuple[list[Feature], list[Recoding], dict[int, list[Any]]]:
    """The features, their columns, and the categories of those that were pandas categoricals."""
    count = int(learner.learner_model_param["num_feature"])
    require_within(count, MAX_COLUMNS, "features", "the model")
    names = learner.feature_names or [f"f{at}" for at in range(count)]
    features, columns = list(map(Feature, names)), list(map(Recoding, range(count)))
    known = {
        at: _categories(stored, names[at])
        for at, stored in enumerate(model.cats.get("enc", ()))
        if isinstance(stored, _Names) and stored.values
    }
    listed: dict[int, set[int]] = {}
    for tree in trees:
        for split, codes in tree.codes_left.items():
            listed.setdefault(tree.columns[split], set()).update(codes)
    for at in known.keys() | listed.keys():
        if at in known:
            pairs = [(category, code) for code, category in enumerate(known[at])]
        else:
            pairs = [(code, code) for code in sorted(listed[at])]
        features[at], columns[at] = coded(at, names[at], pairs, -1.0, is_closed=at in known)
    return features, columns, known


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


def _trees_in_use(learner: _Learner, model: _Trees, scores: int) -> int:
    """After early stopping, `predict` leaves out the rounds past the best one."""
    if "best_iteration" not in learner.attributes:
        return len(model.trees)
    rounds = int(learner.attributes["best_iteration"]) + 1
    return rounds * scores * int(model.gbtree_model_param.get("num_parallel_tree", 1))


def _tree(tree: _Tree, score: int, weight: float) -> ScoreTree:
    if int(tree.tree_param.get("size_leaf_vector", 1)) > 1:
        raise UnsupportedError("its trees have several outputs per leaf")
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
