"""Data that scikit-learn ships or fetches."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from race_tui.support.errors import InputError
from race_tui.table.formats.grid import Grid, make_grid
from race_tui.table.formats.objects import from_columns, from_frame
from race_tui.table.formats.records import Contents
from race_tui.table.limits import require_shape

BUILT_IN = {"breast-cancer": "diagnosis", "wine": "cultivar", "iris": "species", "digits": "digit"}
"""Each data set's name, and what its label is called."""


def built_in_grid(name: str) -> Grid:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name.replace('-', '_')}")()
    columns = [*bunch.data.T, bunch.target_names[bunch.target]]
    return make_grid(from_columns([*bunch.feature_names, BUILT_IN[name]], columns), name)


def openml_grid(source: str) -> tuple[Grid, str | None]:
    """The data set `openml:ID`, and the name of its target if it has just one."""
    from sklearn import datasets

    number = source.partition(":")[2].strip()
    if not number.isdecimal():
        raise InputError(f"{source}: write the data set's number, such as openml:61")
    # Only the data frame can hold text columns, but pandas is optional.
    form = (
        {"as_frame": "auto"} if find_spec("pandas") else {"as_frame": False, "parser": "liac-arff"}
    )
    try:
        bunch = datasets.fetch_openml(data_id=int(number), **form)
    except Exception as error:  # Its HTTP client and its two parsers share no class of error.
        raise InputError(f"{source}: cannot be fetched from OpenML: {error}") from None
    targets = list(bunch.target_names)
    frame = bunch.frame
    contents = _from_arrays(bunch, source) if frame is None else from_frame(frame, source)
    return make_grid(contents, source), targets[0] if len(targets) == 1 else None


def _from_arrays(bunch: Any, source: str) -> Contents:
    rows, width = bunch.data.shape
    require_shape(rows, width, source)
    data = bunch.data.toarray() if hasattr(bunch.data, "toarray") else bunch.data
    nominal = bunch.categories or {}
    columns = [
        [None if np.isnan(code) else nominal[name][int(code)] for code in codes]
        if name in nominal
        else codes
        for name, codes in zip(bunch.feature_names, data.T, strict=True)
    ]
    if bunch.target_names:
        columns.extend(np.reshape(bunch.target, (rows, -1)).T)
    return from_columns([*bunch.feature_names, *bunch.target_names], columns, nominal)
