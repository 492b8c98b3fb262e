"""Calls to an estimator's own `predict`: on the caller's own columns, or on a table's points."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from numbers import Real
from typing import Any

import numpy as np

from race_tui.models.importing.categories import numbers_of, spellings
from race_tui.models.importing.labels_only import chosen_categories, predictions_data, with_blanks
from race_tui.models.importing.libraries.fitted import Fitted
from race_tui.models.importing.libraries.pipelines import unknown_to
from race_tui.models.importing.matching import Match
from race_tui.models.importing.portable import is_missing
from race_tui.models.pool import class_name
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.table import OTHER, CategoryColumn, NumberColumn, Table, TextColumn

Given = Mapping[str, Any]
"""The caller's own columns by name: series of pandas or polars, or arrays."""


def plain_columns(table: Table) -> Given:
    """The caller's columns that hold just values and blanks, and nothing for the table to read."""
    plain, reworded = {}, {meaning.column for meaning in table.means}
    for column in table.columns:
        if column.name not in table.given or reworded & {None, column.name}:
            continue
        cells = np.asarray(table.given[column.name])
        if isinstance(column, CategoryColumn) and (column.open & ~column.blank).any():
            continue
        has_objects = isinstance(column, NumberColumn) and cells.dtype.kind not in "biuf"
        if not has_objects or all(isinstance(c, Real) or is_missing(c) for c in cells):
            plain[column.name] = table.given[column.name]
    return plain


@dataclass(frozen=True)
class Feeder:
    """Calls one estimator on points that follow the table's rows in a cycle. NaN is a blank."""

    fitted: Fitted
    match: Match
    given: Given

    def predictions(self) -> dict[str, Any]:
        """The plain data of what it gives each row, with every open cell as a blank."""
        points, chances = with_blanks(self.match.table), None
        predicted = self.predict(points, self.given)
        if hasattr(self.fitted.estimator, "predict_proba"):
            chances = self._call("predict_proba", points, self.given).astype(float)
        return predictions_data(self.match.layout, predicted, self.match.classes, chances)

    def predict(self, points: Floats, cells: Given) -> Ints:
        """The columns of `cells`, which have one per point, reach the estimator untouched."""
        predicted = self._call("predict", points, cells)
        if predicted.size != len(points):
            raise InputError("predicts several labels at once, and a race has one")
        values, which = np.unique(predicted.ravel(), return_inverse=True)
        number_of = dict(zip(self.match.portable.classes, self.match.classes, strict=True))
        names = [class_name(value) for value in values.tolist()]
        if strangers := [name for name in names if name not in number_of]:
            raise InputError(f"predicts {strangers[0]!r}, which is not among its classes")
        return np.array([number_of[name] for name in names])[which]

    def _call(self, method: str, points: Floats, cells: Given) -> Any:
        for X in self._forms(points, cells):
            try:
                with warnings.catch_warnings(action="ignore"):
                    result = np.asarray(getattr(self.fitted.estimator, method)(X))
                if len(result) != len(points):
                    raise ValueError("it does not give one prediction per row")
                return result
            except Exception as error:  # Each library has errors of its own.
                failure = error
        cause = str(failure).strip().partition("\n")[0]
        imputer = "put an imputer in front of it, or " if np.isnan(points).any() else ""
        raise InputError(
            f"cannot predict from this table's features ({cause}); {imputer}save its "
            "predictions to a file, and race them with read_predictions"
        ) from failure

    def _forms(self, points: Floats, cells: Given) -> Iterator[Any]:
        """The input in the forms to try: the caller's columns first, and a frame before an array.

        A wrapper may name no features and still hold a model that looks them up by name.
        """
        portable, sources = self.match.portable, self.match.sources
        by_position, features = portable.by_position, enumerate(portable.features)
        names = [sources[at].column if by_position else feature.name for at, feature in features]
        for own in (cells, {}) if cells else ({},):
            columns = {name: self._values(at, points, own) for at, name in enumerate(names)}
            if not by_position or find_spec("pandas"):
                yield _frame(columns)
            if by_position:
                yield np.column_stack(list(columns.values()))

    def _values(self, at: int, points: Floats, cells: Given) -> Any:
        if at not in self.match.sources:
            return np.full(len(points), np.nan)
        (name, dummy), feature = self.match.sources[at], self.fitted.features[at]
        if name in cells and dummy is None:
            return cells[name]
        column, layout = self.match.table.column(name), self.match.layout
        if isinstance(column, TextColumn):
            return np.resize(np.array(column.texts, dtype=object), len(points))
        inputs = points[:, layout.slices[layout.features.index(name)]]
        if not isinstance(column, CategoryColumn):
            return inputs[:, 0].astype(np.float32) if feature.is_float32 else _typed(inputs[:, 0])
        if dummy is not None:
            return np.nan_to_num(inputs[:, column.categories.index(dummy)])
        if np.isnan(inputs).any() and len(feature.blanks) > 1:
            raise InputError(f"tells apart several kinds of blank in {quoted(name)}")
        values = self._raw_categories(at, column)[chosen_categories(inputs)]
        if not feature.is_categorical:
            return values
        import pandas

        known = list(feature.known.values())
        return pandas.Categorical.from_codes(pandas.Index(known).get_indexer(values), known)

    def _raw_categories(self, at: int, column: CategoryColumn) -> Any:
        """Each category, and last a blank, as the estimator met it: the code 1 is not "1"."""
        feature, known = self.fitted.features[at], self.fitted.features[at].known
        raw: dict[str, Any] = {name: name for name in column.named}
        if not any(isinstance(value, str) for value in known.values()):
            try:
                raw = numbers_of(column)
            except InputError:
                if not (self.fitted.obstacle or known) and at in self.match.portable.used:
                    raise
        raw |= {name: known[own] for name, own in spellings(known, column).items()}
        raw[OTHER] = unknown_to([*known.values(), *raw.values()])
        values = [*(raw[name] for name in column.categories), [*feature.blanks, np.nan][0]]
        has_words = any(isinstance(value, str) for value in (*values, raw[OTHER]))
        return np.array(values, dtype=object if has_words or feature.as_objects else float)


def _typed(numbers: Floats) -> Any:
    """Whole numbers are integers, as in a frame read from a file. Codes may need to be."""
    is_whole = (np.abs(numbers) < 2**53).all() and not (numbers % 1).any()
    return numbers.astype(np.int64) if is_whole else numbers


def _frame(columns: dict[str, Any]) -> Any:
    """Of polars if the caller's is, or if there is no pandas."""
    is_polars = any(hasattr(cells, "to_arrow") for cells in columns.values())
    if is_polars or not find_spec("pandas"):
        import polars

        series = (polars.Series(name, _for_polars(cells)) for name, cells in columns.items())
        return polars.DataFrame(list(series))
    import pandas

    # Without the dtype, pandas would turn None among words into NaN.
    typed = {name: pandas.Series(cells, dtype=cells.dtype) for name, cells in columns.items()}
    return pandas.DataFrame({name: cells.reset_index(drop=True) for name, cells in typed.items()})


def _for_polars(cells: Any) -> Any:
    if hasattr(cells, "to_arrow") or cells.dtype.kind != "O":
        return cells
    return [None if is_missing(cell) else cell for cell in cells]
