"""Reading ten times the rows, against one time; and a wide grid, against merely splitting it."""

import csv
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np

from race_tui.table import limits
from race_tui.table.read import read_table
from race_tui.table.write import write_grid
from tests.benchmarks.result import Result
from tests.benchmarks.timing import allocated_bytes, seconds

ROWS = 3_000
REPEATS = 5


def _write_survey(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    values = random.uniform(0, 100, (rows, 7)).round(4)
    header = ["id", *(f"x{at}" for at in range(5)), "band", "trace", "colour", "label"]
    write_grid(
        path,
        header,
        (
            [
                f"s{row}",
                *numbers[:5],
                f"[{numbers[5]}, {numbers[5] + 2:.4f}]",
                "<0.5" if numbers[6] < 30 else numbers[6],
                ("red", "green", "red|blue", "?")[row % 4],
                ("cat", "dog", "cat|dog")[row % 3],
            ]
            for row, numbers in enumerate(values)
        ),
    )


def _ratio(work: Callable[[], object], other: Callable[[], object]) -> float:
    """Of the quickest runs, taken in turns."""
    own, others = np.min([(seconds(work), seconds(other)) for _ in range(REPEATS)], axis=0)
    return float(own / others)


def _wide_ratio(path: Path) -> float:
    values = np.random.default_rng(0).normal(size=(ROWS, 100)).round(4).tolist()
    rows = ([*numbers, "ab"[row % 2]] for row, numbers in enumerate(values))
    write_grid(path, [*(f"x{at}" for at in range(100)), "label"], rows)
    return _ratio(lambda: read_table(path), lambda: list(csv.reader(path.read_text().splitlines())))


def _peak(path: Path) -> int:
    # Reading reserves room for the largest file allowed. It stays untouched, but would be counted.
    with patch.object(limits, "MAX_UNPACKED_BYTES", path.stat().st_size):
        return allocated_bytes(read_table, path)


def measure() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        _write_survey(small, ROWS)
        _write_survey(large, 10 * ROWS)
        read_table(small)  # Imports and the encoding detector's start-up belong to neither size.
        growth = _ratio(lambda: read_table(large), lambda: read_table(small))
        memory = _peak(large) / _peak(small)
        wide = _wide_ratio(Path(folder, "wide.csv"))
    sizes = f"{10 * ROWS:,} rows against {ROWS:,}"
    return [
        Result(f"Time to read {sizes}", growth, 12),
        Result(f"Peak memory to read {sizes}", memory, 12),
        Result("Time to read 100 number columns, against splitting them with csv", wide, 10),
    ]
