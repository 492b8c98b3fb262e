"""The column names that mean something to the readers."""

import re
from collections.abc import Sequence

from race_tui.table.notation.names import match_name, name_key

_ID = re.compile(
    r"(?i:(.*[\W_])?(ids?|uu?id)[.#]?|id[\W_].*|subject|patient|participant|individual|nr)"
    r"|.*[a-z](Id|ID)s?"
)
LIKE_ID = re.compile(
    r"(?!.*(ac|a|val|rap|qu|sol|flu|lip|hum|[bg]r|cov|o|\bb)id$).+id", re.IGNORECASE
)
"""`userid`, but not an ordinary word such as `paid`."""
_INDEX = re.compile(r"index|idx|obs|unnamed: 0|n[or]\.?|row ?names?", re.IGNORECASE)
PLACE = re.compile(r"\.?(row|line)[ _.]?(no|num|number|ids?|index)?|#", re.IGNORECASE)
"""Says where in the table a line belongs."""
REMARK = re.compile(r"notes?|comments?|remarks?", re.IGNORECASE)
TRUTH = frozenset(["true", "truth", "gold", "actual"])
PREDICTED = frozenset(["pred", "preds", "predict", "predicted", "prediction", "predictions", "hat"])
PROBABLE = frozenset(["p", "prob", "probs", "proba", "probability", "probabilities", "score"])
MARKED = PREDICTED | PROBABLE
MARKERS = MARKED | {"y", "label", "class", "confidence", "logit", "logits"}
"""The words of a heading that say what a column holds, as against whose it is."""
_END = re.compile(r"(.+?)[._ ](min|max|low|high|lower|upper)", re.IGNORECASE)
_OTHER_END = {"min": "max", "low": "high", "lower": "upper"}
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=[0-9])")
_WORD = re.compile(r"(?<![^\W_])-[0-9]+|[^\W_]+")


def words(name: str) -> tuple[str, ...]:
    """`prob`, `class` and `1` for `probClass1`."""
    return tuple(_WORD.findall(_JOINT.sub("_", name).casefold()))


def default_label(names: Sequence[str], *, or_truth: bool = False) -> str | None:
    truth = next(filter(names_the_truth, names), None) if or_truth else None
    return match_name("label", names) or match_name("class", names) or truth


def default_id(names: Sequence[str]) -> str | None:
    return match_name("id", names) or match_name("row id", names)


def names_ids(name: str) -> bool:
    return _ID.fullmatch(name) is not None


def names_rows(name: str) -> bool:
    """Whether the column may hold ids or row numbers."""
    return any(pattern.fullmatch(name) for pattern in (_ID, _INDEX, PLACE))


def names_predictions(name: str) -> bool:
    return not PREDICTED.isdisjoint(words(name))


def names_the_truth(name: str) -> bool:
    """`y_true`, `gold_label` or `y_test`, but not `trained_on_gold`."""
    parts = set(words(name))
    rest = parts - TRUTH - {"y", "label", "labels", "class", "ground"}
    return parts == {"y", "test"} or (not rest and not TRUTH.isdisjoint(parts))


def end_pairs(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each `x` that may be written as two columns, such as `x.min` and `x.max`."""
    found = [end for name in names if (end := _END.fullmatch(name))]
    ends = {(name_key(end[1]), end[2].lower()): end for end in found}
    return {
        low[1]: (low[0], ends[stem, _OTHER_END[side]][0])
        for (stem, side), low in ends.items()
        if (stem, _OTHER_END.get(side)) in ends and low[1] not in names
    }
