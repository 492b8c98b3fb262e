"""Data that scikit-learn ships or fetches."""

from race_tui.support.errors import InputError
from race_tui.support.text import listed
from race_tui.table.formats.grid import Grid
from race_tui.table.formats.objects import from_columns, from_frame

BUILT_IN = {"breast-cancer": "diagnosis", "wine": "cultivar", "iris": "species", "digits": "digit"}
"""Each data set's name, and what its label is called."""


def named_grid(name: str) -> tuple[Grid, str | None]:
    """A built-in data set or `openml:ID`, and the name of its label if it has just one."""
    from sklearn import datasets

    if name in BUILT_IN:
        bunch = getattr(datasets, f"load_{name.replace('-', '_')}")()
        columns = [*bunch.data.T, bunch.target_names[bunch.target]]
        return from_columns(name, [*bunch.feature_names, BUILT_IN[name]], columns), BUILT_IN[name]
    if not (number := name.partition(":")[2].strip()).isdecimal():
        cause = f"no such file; the built-in data are {listed(BUILT_IN)}, or a number after openml:"
        raise InputError(f"{name}: {cause}")
    try:
        bunch = datasets.fetch_openml(data_id=int(number), as_frame=True)
    except Exception as error:  # Its HTTP client and its parser share no class of error.
        raise InputError(f"{name}: cannot be fetched from OpenML: {error}") from None
    targets = list(bunch.target_names)
    return from_frame(bunch.frame, name), targets[0] if len(targets) == 1 else None
