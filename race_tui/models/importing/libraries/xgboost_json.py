"""The JSON that XGBoost's `save_model` writes. XGBoost computes in float32 throughout."""

import re
from itertools import chain, pairwise
from typing import Any

import msgspec
import numpy as np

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
_SEVERAL_OUTPUTS = re.compile(rb'"size_leaf_vector": ?"(?![01]")')
_FIELDS = """learner version gradient_booster learner_model_param objective attributes feature_names
feature_types base_score boost_from_average num_class num_feature num_target name model gbtree
weight_drop trees tree_info gbtree_model_param iteration_indptr cats num_trees num_parallel_tree
size_leaf_vector num_deleted num_nodes tree_param left_children right_children split_indices
split_conditions default_left categories categories_nodes categories_segments categories_sizes
base_weights id loss_changes parents split_type sum_hessian values offsets type"""
_Fields = dict[str, Any]


def read_xgboost(text: bytes, *, is_live: bool = False) -> Portable:
    """Raises a built-in error if the text is damaged, or has an unknown version or field.

    `is_live` says that it comes from an estimator, which it will be checked against.
    """
    # Some releases write NaN, which is not JSON, as the threshold of a split on categories.
    file = msgspec.json.decode(text.replace(b"[NaN", b"[null").replace(b",NaN", b",null"))
    learner, version = file["learner"], file["version"]
    if not is_live and not _OLDEST <= version[:2] <= _NEWEST:
        raise ValueError(f"it is from XGBoost {'.'.join(map(str, version))}, not 1.7 to 3.4")
    booster, sizes = learner["gradient_booster"], learner["learner_model_param"]
    if booster["name"] not in ("gbtree", "dart") or _SEVERAL_OUTPUTS.search(text):
        raise UnsupportedError("its booster is not made of trees with one output each")
    model = booster.get("gbtree", booster)["model"]
    stored, about = model["trees"], model["gbtree_model_param"]
    encodings = model.get("cats", {}).get("enc", [])
    parts = [file, learner, sizes, booster, booster.get("gbtree", {}), model, about, *encodings]
    boosters.require_known(chain(*parts, *stored, *(t["tree_param"] for t in stored)), _FIELDS)
    if int(sizes["num_target"]) > 1:
        raise InputError("it predicts several labels at once, and a race has one")
    start, unscored = _start(learner["objective"]["name"], sizes), int(int(sizes["num_class"]) < 2)
    # After early stopping, an estimator predicts up to its best round, and a Booster with all.
    best = learner["attributes"].get("best_iteration")
    if best is not None and (is_live or "scikit_learn" in learner["attributes"]):
        del stored[(int(best) + 1) * (len(start) - unscored) * int(about["num_parallel_tree"]) :]
    check_size(len(stored), sum(len(tree["left_children"]) // 2 + 1 for tree in stored))
    # Dart's weights have moved between releases.
    weights = booster.get("weight_drop") or model.get("weight_drop") or [1.0] * len(stored)
    scores = [int(score) + unscored for score in model["tree_info"]]
    trees = [_tree(tree, scores[at], weights[at]) for at, tree in enumerate(stored)]

    if version < [3, 1] and any(tree.codes_left for tree in trees):
        raise UnsupportedError("XGBoost before 3.1 does not store what its categories' codes mean")
    require_within(count := int(sizes["num_feature"]), MAX_COLUMNS, "features", "the model")
    classes, columns = list(range(len(start))), list(map(Recoding, range(count)))
    ensemble = Ensemble(classes, columns, start, trees, "float32", "float32")
    names = list(map(str, learner["feature_names"])) or [f"f{at}" for at in range(count)]
    portable = boosters.booster_of(ensemble, names, by_position=not learner["feature_names"])
    listed: dict[int, set[int]] = {}
    for tree in trees:
        for split, codes in tree.codes_left.items():
            listed.setdefault(tree.columns[split], set()).update(codes)
    for at, seen in listed.items():
        boosters.take_as_codes(portable, at, sorted(seen), -1.0, is_categorical=False)
    for at, encoding in enumerate(encodings):
        if known := _categories(encoding, names[at]):
            boosters.take_as_codes(portable, at, known, -1.0, is_categorical=True)
            portable.features[at].is_closed = True
    return portable


def _start(objective: str, sizes: _Fields) -> list[float]:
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


def _tree(tree: _Fields, score: int, weight: float) -> ScoreTree:
    left, right = (np.array(tree[side], int) for side in ("left_children", "right_children"))
    numbers = np.array(tree["split_conditions"], dtype=np.float32)  # Or a leaf's value.
    # A value goes left if it is below the threshold, and a listed category goes right.
    thresholds = np.nextafter(numbers, np.float32(-np.inf))
    missing_left, turned = np.array(tree["default_left"], dtype=bool), tree["categories_nodes"]
    left[turned], right[turned], thresholds[turned] = right[turned], left[turned], 0
    missing_left[turned] ^= True
    sets = zip(turned, tree["categories_segments"], tree["categories_sizes"], strict=True)
    codes = {
        n: list(map(int, tree["categories"][at : at + k])) for n, at, k in sets if left[n] >= 0
    }
    values, columns = numbers * np.float32(weight), np.array(tree["split_indices"], int)
    return ScoreTree.of_nodes(
        (left, right), columns, thresholds, missing_left, values, score, codes
    )


def _categories(encoding: _Fields, feature: str) -> list[Any]:
    """They are stored as numbers, or as the bytes of words with the offset of each."""
    if not encoding.get("offsets"):
        return list(encoding["values"])
    if not all(0 <= byte < 128 for byte in encoding["values"]):
        raise UnsupportedError(
            f"XGBoost cuts short the categories of {quoted(feature)} when it stores them, since "
            "they have letters outside ASCII; put an encoder in front of it"
        )
    letters = bytes(encoding["values"]).decode()
    return [letters[start:stop] for start, stop in pairwise(encoding["offsets"])]
