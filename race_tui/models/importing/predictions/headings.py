"""What the name of a column says about it."""

import re
from typing import Literal

Role = Literal["truth", "maybe truth", "bookkeeping"]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PROBABILITY = _set("p pr prob probs proba probas probability probabilities score scores risk")
LOGIT = _set("logit logits logprob logprobs logp log")
CONFIDENCE = _set("conf confidence certainty uncertainty entropy margin max")
PREDICTION = _set("pred preds predict predicted prediction predictions hat yhat ypred output")
CLASS = _set("y label labels lbl class classes category target targets outcome answer")
MARKERS = PROBABILITY | LOGIT | CONFIDENCE | PREDICTION | CLASS | {"of"}
"""The words that say what a column holds, as against whose it is."""

_ALGORITHM = _set(
    "forest rf tree knn svm svc logistic logreg linear bayes boost boosting xgb xgboost lgbm "
    "lightgbm catboost gbm mlp nn cnn network bert gpt llm ensemble"
)
_MODEL = PREDICTION | _set("model clf classifier system baseline net rule rules guess")
_TRUE = _set(
    "true truth groundtruth ytrue truelabel gt gold golden actual actuals observed obs expected "
    "annotated"
)
_MAYBE_TRUE = _set(
    "human expert manual annotator annotation annotations rater reviewer reviewed verified "
    "reference references ref real oracle original orig solution "
    "wahr wahrheit klasse vrai vérité classe étiquette verdad verdadero clase etiqueta rótulo"
)
TOPICS = _set(
    "species sentiment intent topic diagnosis status result survived churn fraud default grade "
    "verdict decision type kind tag"
)
"""What a column of true labels is often called after."""
_OF_A_CLASS = CLASS | _set("id ids idx index name names text str num code value values encoded")
_OF_THE_TRUTH = _OF_A_CLASS | _set(
    "ground ytest test val valid validation eval dev correct right known"
)
_PLAIN_BOOKKEEPING = _set(
    "fold folds kfold cv split splits resample repeat repetition partition correct correctness "
    "agree agrees agreement latency timestamp set subset train test training val valid validation "
    "holdout seed rep iter iteration epoch batch bucket shard group stratum strata weight weights"
)
_LAST_WORDS = _set(
    "fold folds kfold split splits resample repeat repetition partition correct correctness match "
    "matches agree agrees agreement wrong error errors err acc accuracy loss latency ms seconds "
    "duration timestamp tokens note notes comment comments remark remarks reason reasoning "
    "rationale explanation description ok"
)
_FIRST_WORDS = _set("correct latency")
_WHOLE_NAMES = _PLAIN_BOOKKEEPING | _set(
    "run step cluster sample time date cost version config source dataset flag flagged checked ok "
    "hit length len count rank order difficulty temperature is in n no nr num number"
)
_NUMBERING = _set("id idx index no nr num number")
_WORD = re.compile(r"(?<![^\W_])-[0-9]+|[^\W_]+")
_JOINT = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z])|(?i:(?<=\bp)|(?<=_p)|(?<=prob)|(?<=proba)|(?<=class))(?=[0-9]+$)"
)
_DUPLICATE = re.compile(r"(\.+[0-9]+|[._]([xy]|left|right))$")


def spaced(name: str) -> str:
    """`name` with its run-together words apart: `prob_Spam` for `probSpam`, `p_1` for `p1`."""
    return _JOINT.sub("_", name)


def words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(spaced(name).casefold()))


def owner(name: str) -> tuple[str, ...]:
    """The words of a heading that name its model: `rf` for both `rf_pred` and `proba_rf`."""
    return tuple(word for word in words(name) if word not in MARKERS)


def names_a_model(name: str) -> bool:
    return not _MODEL.isdisjoint(words(name))


def names_an_algorithm(name: str) -> bool:
    return not _ALGORITHM.isdisjoint(words(name))


def is_plainly_bookkeeping(name: str) -> bool:
    """Of the names whose role is bookkeeping, those that nobody would give to a model."""
    return not (_PLAIN_BOOKKEEPING | _NUMBERING).isdisjoint(words(name))


def names_the_label(name: str) -> bool:
    """Whether a column of this name, in a file without models, would hold the true labels."""
    return role_of(name) == "truth" or words(name)[:1] in (("true",), ("gold",))


def role_of(name: str, label_name: str = "label") -> Role | None:
    """Why a column of this name would not be a model."""
    if words(name) == words(label_name):
        return "truth"
    # Joining two frames makes `label_x` or `label.1` of a repeated name.
    parts = words(_DUPLICATE.sub("", name)) or words(name)
    said, label = set(parts), set(words(label_name))
    if not said:
        return None
    is_predicted = not said.isdisjoint(_MODEL | PROBABILITY)
    if not is_predicted:
        if said & _TRUE:
            # `true_species` is sure, but `actual_v2` and `true_north` may be models.
            is_sure = said <= _TRUE | _MAYBE_TRUE | _OF_THE_TRUTH | TOPICS | label
            return "truth" if is_sure else "maybe truth"
        if said & (CLASS | label) and said <= _OF_THE_TRUTH | label:
            return "truth"
        unnumbered = {word.rstrip("0123456789") for word in said} - {""}
        if unnumbered & _MAYBE_TRUE and unnumbered <= _MAYBE_TRUE | _OF_THE_TRUTH | label:
            return "maybe truth"
    if parts[-1] in _NUMBERING and not said & (PREDICTION | CLASS):
        return "bookkeeping"
    if parts[-1] in _LAST_WORDS or parts[0] in _FIRST_WORDS or said <= _WHOLE_NAMES:
        return "bookkeeping"
    return None
