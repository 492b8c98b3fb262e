"""The two models as classifiers, with scikit-learn's conventions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from scipy.special import logit
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_array, check_is_fitted, has_fit_parameter, validate_data

from race_tui.skeptic.learning.blend import BlendMembers
from race_tui.skeptic.learning.counts import BINS, Counts
from race_tui.skeptic.learning.encoding import Encoder
from race_tui.skeptic.learning.ensemble import MEMBERS, EnsembleForecast, Members, row_weights
from race_tui.skeptic.learning.forecast import Forecast, Scores, check_caution
from race_tui.skeptic.learning.naive import NaiveForecast
from race_tui.skeptic.sets.credal import CredalSet
from race_tui.skeptic.sets.tree import check_label_count
from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.support.progress import unwatched
from race_tui.table.convert import table_from_arrays
from race_tui.table.table import Table


class CredalClassifier(BaseEstimator, ABC):  # type: ignore[misc]
    """Predicts each binary label as 0, 1, or NaN where the data supports neither.

    `X` is an array or data frame of numbers, with NaN for a blank, or a `Table`, which may hold
    categories and intervals. NaN in `y` is a missing label.
    """

    labels_: tuple[str, ...] | None
    _one_label: bool

    def fit(self, X: ArrayLike | Table, y: ArrayLike) -> Self:
        table = self._table(X, reset=True)
        self._learn(table, _labels(y, len(table)))
        self.labels_ = tuple(map(str, y.columns)) if hasattr(y, "columns") else None
        self._one_label = np.ndim(y) == 1
        return self

    def predict(self, X: ArrayLike | Table) -> Floats:
        """Shaped like `y`: the labels on which all the maximal vectors agree, else NaN."""
        values = self._forecast(self._new_rows(X)).predictions().values
        return values[:, 0] if self._one_label else values

    def predict_intervals(self, X: ArrayLike | Table) -> Floats:
        """Shaped like `y`, with one more axis: the lower and upper probability of a 1."""
        intervals = self._forecast(self._new_rows(X)).predictions().intervals
        return intervals[:, 0] if self._one_label else intervals

    def credal_sets(self, X: ArrayLike | Table) -> Iterator[CredalSet]:
        """Each row's set of distributions, on which any criterion can decide."""
        table = self._new_rows(X)
        return map(self._forecast(table).credal_set, range(len(table)))

    def score(self, X: ArrayLike | Table, y: ArrayLike) -> float:
        """The share of known labels predicted rightly. An abstention counts half, like a guess."""
        values = self._forecast(self._new_rows(X)).predictions().values
        scores = Scores.of(values, _labels(y, len(values)))
        if not scores.known:
            raise InputError("y has no known label to score against")
        right, silent = scores.answered - scores.wrong, scores.known - scores.answered
        return (right + silent / 2) / scores.known

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        return tags

    @abstractmethod
    def _learn(self, table: Table, labels: Floats) -> None: ...

    @abstractmethod
    def _forecast(self, table: Table) -> Forecast: ...

    def _new_rows(self, X: ArrayLike | Table) -> Table:
        check_is_fitted(self, "labels_")
        return self._table(X, reset=False)

    def _table(self, X: ArrayLike | Table, *, reset: bool) -> Table:
        if not isinstance(X, Table):
            numbers = validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")
            return table_from_arrays(numbers)
        names = [column.name for column in X.features]
        if reset:
            self.n_features_in_, self.feature_names_in_ = len(names), np.array(names, dtype=object)
        expected = list(getattr(self, "feature_names_in_", names))
        if names != expected or len(names) != self.n_features_in_:
            raise InputError("the table's features are not those of training, in the same order")
        return X


class EnsembleCredalClassifier(CredalClassifier):
    """Takes the hull of `members` fits of one model, each under random weights on the rows.

    `estimator` is any scikit-learn classifier with `predict_proba`. It is fitted once per member
    and label, on `n_jobs` cores; one that takes no `sample_weight` gets resampled rows. The
    default is a quick blend of a forest and a kernel regression. A higher `caution` widens the
    intervals, and can be changed without fitting again.
    """

    members_: Members

    def __init__(
        self,
        estimator: Any = None,
        *,
        caution: float = 1.0,
        members: int = MEMBERS,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.caution = caution
        self.members = members
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learn(self, table: Table, labels: Floats) -> None:
        check_caution(self.caution)
        _require_two("members", self.members)
        rng = np.random.default_rng(self.random_state)
        self.encoder_ = Encoder(table.features, rng)
        X, count = self.encoder_.typical(table.features), self.members
        if self.estimator is None:
            self.members_ = BlendMembers(X, labels, count, rng, unwatched)
        else:
            self.members_ = RefittedMembers(self.estimator, X, labels, count, rng, self.n_jobs)

    def _forecast(self, table: Table) -> Forecast:
        return EnsembleForecast(self.encoder_, self.members_, table, self.labels_).at(self.caution)


class NaiveCredalClassifier(CredalClassifier):
    """Naive Bayes on binned features, with bounds that allow for `s` unseen rows.

    With `s` = 0 it is plain naive Bayes. With `chain`, each label also depends on those before it.
    """

    counts_: Counts

    def __init__(self, s: float = 1.0, *, chain: bool = False, bins: int = BINS) -> None:
        self.s = s
        self.chain = chain
        self.bins = bins

    def _learn(self, table: Table, labels: Floats) -> None:
        check_caution(self.s, "s")
        _require_two("bins", self.bins)
        if self.chain:
            check_label_count(labels.shape[1])
        self.counts_ = Counts(table.features, labels, self.bins)

    def _forecast(self, table: Table) -> Forecast:
        return NaiveForecast(self.counts_, table, self.s, chain=self.chain, labels=self.labels_)


def _require_two(name: str, count: int) -> None:
    if not isinstance(count, Integral) or count < 2:
        raise InputError(f"{name} must be a whole number, at least 2, not {count!r}")


def _labels(y: ArrayLike, rows: int) -> Floats:
    labels = check_array(
        y, dtype=float, ensure_2d=False, ensure_all_finite="allow-nan", input_name="y"
    )
    if len(labels) != rows:
        raise InputError(f"X has {rows} rows, but y has {len(labels)}")
    labels = labels.reshape(rows, -1)
    if len(faults := np.argwhere(~np.isin(labels, (0, 1)) & ~np.isnan(labels))):
        row, label = faults[0]
        raise InputError(
            f"y, row {row + 1}, label {label + 1}: {labels[row, label]:g} is not binary; "
            "a label is 0, 1, or NaN if it is missing"
        )
    return np.asarray(labels)


class RefittedMembers:
    """Any scikit-learn classifier with `predict_proba`, fitted once per member and label."""

    def __init__(
        self,
        estimator: Any,
        X: Floats,
        labels: Floats,
        count: int,
        rng: np.random.Generator,
        jobs: int | None,
    ) -> None:
        if not hasattr(estimator, "predict_proba"):
            raise InputError(
                f"{type(estimator).__name__} gives no probabilities; wrap it in scikit-learn's "
                "CalibratedClassifierCV"
            )
        weights, seeds = row_weights(count, len(X), rng), rng.integers(2**31, size=count).tolist()
        self._models = Parallel(jobs)(
            delayed(_fitted)(estimator, X, label, own, seed)
            for own, seed in zip(weights, seeds, strict=True)
            for label in labels.T
        )
        self.known = (~np.isnan(labels)).sum(axis=0)

    def log_odds(self, X: Floats) -> Floats:
        chances = [
            np.full(len(X), model) if isinstance(model, float) else model.predict_proba(X)[:, 1]
            for model in self._models
        ]
        by_member = np.reshape(chances, (-1, len(self.known), len(X))).swapaxes(1, 2)
        # Half a row of each class keeps a tree's 0 or 1 from being infinitely sure.
        return np.asarray(logit((by_member * self.known + 0.5) / (self.known + 1)))


def _fitted(estimator: Any, X: Floats, label: Floats, weights: Floats, seed: int) -> Any:
    """A fitted copy, or the chance of a 1 if the rows do not show both classes."""
    classes = [np.flatnonzero(label == value) for value in (0, 1)]
    if not all(map(len, classes)):
        return (1 + bool(len(classes[1])) - bool(len(classes[0]))) / 2
    model = clone(estimator)
    unseeded = [name for name, value in model.get_params().items() if value is None]
    model.set_params(**{name: seed for name in unseeded if name.endswith("random_state")})
    if has_fit_parameter(model, "sample_weight"):
        rows = np.flatnonzero(~np.isnan(label))
        return model.fit(X[rows], label[rows].astype(int), sample_weight=weights[rows])
    # Each class keeps its size, so that none is lost.
    rng = np.random.default_rng(seed)
    rows = np.concatenate([rng.choice(own, len(own)) for own in classes])
    return model.fit(X[rows], label[rows].astype(int))
