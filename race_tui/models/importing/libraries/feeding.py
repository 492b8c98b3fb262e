"""A table's rows as an estimator takes them, for its own `predict`."""

import warnings
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.importing.categories import numbers_of, spellings
from race_tui.models.importing.labels_only import chosen_categories
from race_tui.models.importing.libraries.fitted import Fitted
from race_tui.models.importing.libraries.pipelines import unknown_to
from race_tui.models.importing.matching import Needs, Source
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import BLANK
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import InputError
from race_tui.table.table import OTHER, CategoryColumn, Table, TextColumn


class Feeder:
    """Calls one estimator on points of a table's layout, in which NaN is a blank."""

    def __init__(self, fitted: Fitted, needs: Needs, table: Table, classes: list[int]) -> None:
        """`classes` are the estimator's, as numbers of the table's."""
        self._fitted, self._needs, self._table, self._classes = fitted, needs, table, classes
        self._layout, self._sources = Layout.of(table), needs.sources(table)

    @property
    def closed(self) -> set[str]:
        """The columns in which the estimator takes no category beside those that are named."""
        pairs = zip(self._sources, self._fitted.features, strict=True)
        return {
            source.column
            for source, feature in pairs
            if source and source.category is None and (feature.is_closed or not feature.categories)
        }

    def predict(self, points: Floats, rows: Ints) -> Ints:
        predicted = np.asarray(self._call("predict", points, rows))
        if predicted.size != len(points):
            raise InputError("predicts several labels at once, and a race has one")
        values, which = np.unique(predicted.ravel(), return_inverse=True)
        number_of = dict(zip(self._fitted.classes, self._classes, strict=True))
        names = [class_name(value) for value in values.tolist()]
        if strangers := [name for name in names if name not in number_of]:
            raise InputError(f"predicts {strangers[0]!r}, which is not among its classes")
        return np.array([number_of[name] for name in names])[which]

    def probabilities(self, points: Floats, rows: Ints) -> Floats | None:
        """Points by the estimator's classes, if it gives any."""
        if not hasattr(self._fitted.estimator, "predict_proba"):
            return None
        return np.asarray(self._call("predict_proba", points, rows), dtype=float)

    def _call(self, method: str, points: Floats, rows: Ints) -> Any:
        columns = [self._values(at, points, rows) for at in range(len(self._sources))]
        if self._fitted.by_position and not self._fitted.pandas_categoricals:
            given: Any = np.column_stack(columns)
        else:
            import pandas

            for at in self._fitted.pandas_categoricals:
                known = list(self._fitted.categories[at].values())
                codes = pandas.Index(known).get_indexer(columns[at])
                columns[at] = pandas.Categorical.from_codes(codes, known)
            names = [feature.name for feature in self._fitted.features]
            given = pandas.DataFrame(dict(zip(names, columns, strict=True)))
        try:
            with warnings.catch_warnings(action="ignore"):
                return getattr(self._fitted.estimator, method)(given)
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            cause = str(error).strip().partition("\n")[0]
            imputer = "put an imputer in front of it, or " if np.isnan(points).any() else ""
            raise InputError(
                f"cannot predict from this table's features ({cause}); {imputer}save its "
                "predictions to a file, and race them with read_predictions"
            ) from error

    def _values(self, at: int, points: Floats, rows: Ints) -> Any:
        source = self._sources[at]
        if source is None:
            return np.full(len(points), np.nan)
        column = self._table.column(source.column)
        if isinstance(column, TextColumn):
            return np.array(column.texts, dtype=object)[rows]
        inputs = points[:, self._layout.slices[self._layout.features.index(column.name)]]
        if not isinstance(column, CategoryColumn):
            return inputs[:, 0]
        return self._raw_categories(at, source, column)[chosen_categories(inputs)]

    def _raw_categories(self, at: int, source: Source, column: CategoryColumn) -> Any:
        """Each category, and last a blank, as the estimator met it: the code 1 is not "1"."""
        names = [*column.categories, BLANK]
        if source.category is not None:
            return np.array([name == source.category for name in names], dtype=float)
        raw: dict[str, Any] = {name: name for name in column.named}
        known = self._fitted.categories.get(at, {})
        if not any(isinstance(value, str) for value in known.values()):
            try:
                raw = numbers_of(column)
            except InputError:
                if self._fitted.is_supported and at in self._needs.used and not known:
                    raise
        raw |= {name: known[own] for name, own in spellings(known, column).items()}
        raw |= {OTHER: unknown_to([*known.values(), *raw.values()]), BLANK: np.nan}
        as_objects = at in self._fitted.as_objects or any(isinstance(v, str) for v in raw.values())
        return np.array([raw[name] for name in names], dtype=object if as_objects else float)
