"""A precise table split and made imprecise, so that a race on it can be simulated."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from race_tui.options.oracle import Blurring
from race_tui.support.arrays import Bools, Floats
from race_tui.support.errors import Fix, InputError
from race_tui.table.table import CategoryColumn, NumberColumn, Table


@dataclass(frozen=True)
class Simulation:
    """A blurred table, and the precise one behind it, with the same rows and categories."""

    table: Table
    truth: Table
    test: Table | None = None
    """Rows that took no part in the race."""


def blur(table: Table, blurring: Blurring | None = None, source: str = "the table") -> Simulation:
    """Keep a share of the rows, and widen some of their cells around the true values."""
    blurring = blurring or Blurring()
    if table.open_cells:
        raise InputError(
            f"{source} has {table.open_cells:,} imprecise cells, and so cannot be its own hidden "
            "truth; give the true values, or answer the questions yourself",
            fixes=[Fix("truth", "FILE", "a table of the true values", is_example=True)],
        )
    alpha, share = (0.8, 0.2) if blurring.blur == "labels" else (0.4, 0.1)
    alpha = alpha if blurring.alpha is None else blurring.alpha
    size = max(2, int((blurring.train_share or share) * len(table) + 1e-9))
    rng = np.random.default_rng([blurring.seed, 0])
    order = rng.permutation(len(table))
    blurred = truth = table.take(np.sort(order[:size]))
    for column in truth.features if blurring.blur != "labels" else ():
        hidden = rng.random(len(truth)) < alpha
        if isinstance(column, NumberColumn):
            low, high = _around(column.low, blurring.shape, rng)
            low = np.where(hidden, np.minimum(low, column.low), column.low)
            high = np.where(hidden, np.maximum(high, column.high), column.high)
            blurred = blurred.with_column(replace(column, low=low, high=high))
        else:
            blurred = blurred.with_column(_among_others(column, hidden, rng))
    if blurring.blur != "features":
        hidden = rng.random(len(truth)) < alpha
        blurred = blurred.with_column(_among_others(truth.label, hidden, rng))
    return Simulation(
        blurred, truth, table.take(np.sort(order[size:])) if size < len(table) else None
    )


def _around(values: Floats, shape: str, rng: Generator) -> tuple[Floats, Floats]:
    """The ends of an interval around each value."""
    match shape:
        case "paper":  # The same random share of the way to both extremes (its Section 6.1).
            share = rng.random(len(values))
            low, high = values.min(), values.max()
            return values + share * (low - values), values + share * (high - values)
        case "anywhere":
            width = rng.random(len(values)) * np.ptp(values)
            below = rng.random(len(values))
            return values - below * width, values + (1 - below) * width
        case "binned":
            edges = np.linspace(values.min(), values.max(), 5)
        case "censored":
            edges = np.array([-np.inf, np.median(values), np.inf])
        case "missing":
            edges = np.array([-np.inf, np.inf])
    at = np.searchsorted(edges[1:-1], values)
    return edges[at], edges[at + 1]


def _among_others(column: CategoryColumn, hidden: Bools, rng: Generator) -> CategoryColumn:
    """One other category joins the true one, and each of the rest with even chances."""
    lots = np.where(column.possible, 2, rng.random(column.possible.shape))
    others = (lots == lots.min(axis=1, keepdims=True)) | (rng.random(lots.shape) < 0.5)
    return column.with_possible(column.possible | (others & hidden[:, None]))
