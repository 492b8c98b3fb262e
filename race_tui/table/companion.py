"""Files that come beside a table: predictions, models, the truth and sheets."""

from pathlib import Path

from race_tui.support.errors import InputError
from race_tui.table.formats.grid import Grid, read_grid
from race_tui.table.options import ReadOptions


def read_companion(path: str | Path, *, header: bool | None = True, totals: bool = True) -> Grid:
    """The options on a file's layout describe the table's own, so they settle nothing here."""
    try:
        return read_grid(path, ReadOptions(header=header), totals=totals)
    except InputError as error:
        if not error.fixes:
            raise
        message = f"{error.message}. Save this file as a plain CSV table in UTF-8"
        raise InputError(message) from None
