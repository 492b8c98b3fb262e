"""The ensemble and the naive classifier of `skeptic predict`, with their cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import NamedTuple, Self

import numpy as np

from race_tui.skeptic.learning.counts import Counts
from race_tui.skeptic.learning.encoding import Encoder
from race_tui.skeptic.learning.ensemble import MEMBERS, EnsembleForecast
from race_tui.skeptic.learning.forecast import (
    FOLDS,
    MOST_ROWS_CHECKED,
    Forecast,
    Scores,
    check_caution,
)
from race_tui.skeptic.learning.naive import NaiveForecast
from race_tui.skeptic.sets import f1
from race_tui.skeptic.sets.credal import Criterion, LabelLoss
from race_tui.skeptic.sets.hull import MemberHull
from race_tui.skeptic.sets.tree import check_label_count
from race_tui.support.arrays import Floats
from race_tui.support.errors import Fix, InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.table.table import Table

_MOST_CHAIN_NODES_CHECKED = 2**22
_FEWEST_CHAIN_ROWS_CHECKED = 30


@dataclass(frozen=True)
class ModelChoice:
    """A model and its settings. The naive classifier's caution is its s, and only it can chain."""

    model: str = "ensemble"
    """Or "naive"."""
    caution: float = 1.0
    chain: bool = False

    @classmethod
    def implied(
        cls, model: str | None, caution: float | None, s: float | None, chain: bool
    ) -> Self:
        """From what a user states. An `s` or a chain means the naive classifier."""
        needs_naive = s is not None or chain
        if needs_naive and model == "ensemble":
            raise InputError(
                "it belongs to the naive classifier, not to the ensemble",
                field="chain" if chain else "s",
                fixes=[
                    Fix("model", "naive"),
                    Fix("caution", "2", "in its place, for a warier ensemble", is_example=True),
                ],
            )
        stated = {each for each in (caution, s) if each is not None}
        if len(stated) > 1:
            raise InputError("s is the naive classifier's caution; give only one", field="caution")
        chosen = "naive" if needs_naive else model or cls.model
        return cls(chosen, stated.pop() if stated else cls.caution, chain)

    @property
    def heading(self) -> str:
        if self.model == "ensemble":
            return f"ensemble · caution {self.caution:g}"
        return f"naive{' chain' if self.chain else ''} · caution s = {self.caution:g}"

    def check(self, labels: int, loss: LabelLoss, criterion: Criterion) -> None:
        """Refuse whatever is past a limit for any rows, so that nothing is trained in vain."""
        check_caution(self.caution, "s" if self.model == "naive" else "caution")
        if self.chain:
            check_label_count(labels)
        loss.check(criterion, labels)
        if self.chain and loss is LabelLoss.F1:
            f1.candidates(labels, order=None)
        if self.model == "ensemble" and criterion is Criterion.INTERVAL_DOMINANCE:
            MemberHull.check_interval_dominance(labels)


class Predictor(NamedTuple):
    """A fitted model. Both functions take a caution."""

    forecast: Callable[[float], Forecast]
    """Of the new rows."""
    cross_validate: Callable[[float, Progress], Scores]
    """How it does on training rows that it was not fitted to, each label on its own."""


def fit_predictor(
    choice: ModelChoice,
    train: Table,
    labels: Floats,
    new: Table,
    names: Sequence[str] | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Predictor:
    """`labels` is training rows by labels, with NaN where one is missing."""
    rng = np.random.default_rng(seed)
    if choice.model == "naive":
        forecast = partial(NaiveForecast, Counts(train.features, labels), new)
        return Predictor(
            lru_cache(maxsize=2)(partial(forecast, chain=choice.chain, labels=names)),
            _naive_validation(train, labels, choice.chain, rng),
        )
    # This loads scikit-learn, which the naive classifier does without.
    from race_tui.skeptic.learning.blend import BlendMembers

    if not train.features:
        raise InputError(
            "no column holds numbers or categories, so the ensemble has nothing to learn from",
            fixes=[Fix("model", "naive", "to predict from the labels alone")],
        )
    encoder = Encoder(train.features, rng)
    members = BlendMembers(encoder.typical(train.features), labels, MEMBERS, rng, progress)
    return Predictor(EnsembleForecast(encoder, members, new, names).at, members.cross_validate)


def _naive_validation(
    train: Table, labels: Floats, chain: bool, rng: np.random.Generator
) -> Callable[[float, Progress], Scores]:
    shuffled = rng.permutation(np.flatnonzero(~np.isnan(labels).all(axis=1)))
    affordable = max(_MOST_CHAIN_NODES_CHECKED >> labels.shape[1], _FEWEST_CHAIN_ROWS_CHECKED)
    most = min(MOST_ROWS_CHECKED, affordable) if chain else MOST_ROWS_CHECKED
    folds = np.array_split(shuffled, min(FOLDS, len(shuffled)))
    checked = [rows[: most // FOLDS] for rows in folds]

    @cache
    def counts_without(fold: int) -> Counts:
        hidden = labels.copy()
        hidden[folds[fold]] = np.nan
        return Counts(train.features, hidden)

    def cross_validate(s: float, progress: Progress) -> Scores:
        predicted = []
        for fold, rows in enumerate(checked):
            progress("cross-validating", fold, FOLDS)
            forecast = NaiveForecast(counts_without(fold), train.take(rows), s, chain=chain)
            predicted.append(forecast.predictions().values)
        return Scores.of(np.vstack(predicted), labels[np.concatenate(checked)])

    return cross_validate
