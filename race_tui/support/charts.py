"""Curves, as text for the terminal and as picture files."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import InputError
from race_tui.support.files import require_new, write_bytes
from race_tui.support.text import printable

_GLYPHS = "●○▲△■□◆◇"
_SHARED_GLYPH = "+"
_SPREAD_GLYPH = "·"
_MARKERS = "osD^vP*X"
_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")

_Ends = tuple[float, float]
_Grid = NDArray[np.str_]


@dataclass(frozen=True)
class Curve:
    """Points joined by straight lines, in the order of x. Those that are not finite are skipped."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    spread: Sequence[float] | None = None
    """Half the height of a band around each y, such as a standard deviation."""

    def points(self) -> Floats:
        """Three rows: x, y and spread."""
        spread = np.zeros(len(self.y)) if self.spread is None else np.nan_to_num(self.spread)
        points = np.array([self.x, self.y, spread], dtype=float)
        points = points[:, np.isfinite(points).all(axis=0)]
        return points[:, np.argsort(points[0], kind="stable")]


@dataclass(frozen=True)
class Chart:
    """Curves on one pair of axes."""

    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    y_range: tuple[float, float] | None = None
    """The ends of the y axis; by default those of the curves and their bands."""


def chart_text(chart: Chart, width: int = 78, height: int = 11) -> str:
    """The chart without colour: `height` lines of plot between its title and its legend."""
    heading = printable(f"{chart.title}: {chart.y_label}")
    curves = [curve.points() for curve in chart.curves]
    if not any(points.size for points in curves):
        return f"{heading}\n(nothing to draw)"
    x, y, spread = np.hstack(curves)
    x_ends = _axis_ends(x.min(), x.max())
    y_ends = chart.y_range or _axis_ends((y - spread).min(), (y + spread).max())
    levels = np.linspace(y_ends[1], y_ends[0], height)
    y_ticks = {row: _tick(levels[row]) for row in (0, height // 2, height - 1)}
    margin = max(map(len, y_ticks.values()))
    grid = np.full((height, width - margin - 2), " ")
    for glyph, points in zip(cycle(_GLYPHS), curves):
        if points.size:
            _draw(grid, glyph, points, x_ends, y_ends)

    lines = [heading]
    for row, cells in enumerate(grid):
        axis = f"{y_ticks.get(row, ''):>{margin}} {'┤' if row in y_ticks else '│'}"
        lines.append((axis + "".join(cells)).rstrip())
    first, last = map(_tick, x_ends)
    x_label = printable(chart.x_label).center(len(grid[0]) - len(first) - len(last))
    indent = " " * (margin + 2)
    lines += [f"{indent[1:]}└{'─' * len(grid[0])}", f"{indent}{first}{x_label}{last}"]
    return "\n".join(lines + _legend(chart, grid, width, indent))


def _axis_ends(low: float, high: float) -> _Ends:
    return (low, high) if low < high else (low - 0.5, high + 0.5)


def _tick(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _cells(values: Floats, ends: _Ends, count: int) -> Ints:
    """Which of `count` character cells along an axis each value falls in.

    The first is kept for the axis's very end, so that a small regret is not drawn as 0.
    """
    shares = np.clip((values - ends[0]) / (ends[1] - ends[0]), 0, 1)
    return np.asarray(np.maximum(np.rint(shares * (count - 1)), shares > 0), dtype=int)


def _draw(grid: _Grid, glyph: str, points: Floats, x_ends: _Ends, y_ends: _Ends) -> None:
    """Add one curve and its band."""
    (x, y, spread), (height, width) = points, grid.shape
    first, last = _cells(x[[0, -1]], x_ends, width)
    at = np.linspace(*x_ends, width)[first : last + 1]
    at[[0, -1]] = x[[0, -1]]
    top, middle, bottom = (
        height - 1 - _cells(np.interp(at, x, edge), y_ends, height)
        for edge in (y + spread, y, y - spread)
    )
    rows, cells = np.arange(height)[:, None], grid[:, first : last + 1]
    cells[(top <= rows) & (rows <= bottom) & (cells == " ")] = _SPREAD_GLYPH
    on_curve = rows == middle
    cells[on_curve] = np.where(cells[on_curve] == _SPREAD_GLYPH, glyph, _SHARED_GLYPH)


def _legend(chart: Chart, grid: _Grid, width: int, indent: str) -> list[str]:
    named = zip(cycle(_GLYPHS), chart.curves)
    entries = [f"{glyph} {printable(curve.name)}" for glyph, curve in named]
    for glyph, meaning in ((_SHARED_GLYPH, "overlap"), (_SPREAD_GLYPH, "spread")):
        if glyph in grid:
            entries.append(f"{glyph} {meaning}")
    unbroken = "   ".join(entry.replace(" ", "\0") for entry in entries)
    lines = textwrap.wrap(
        unbroken, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
    return [line.replace("\0", " ") for line in lines]


def check_picture(path: Path) -> None:
    """Refuse what `save_charts` would refuse. Call it before the long work."""
    require_new(path, _PICTURE_SUFFIXES)
    if find_spec("matplotlib") is None:
        raise InputError("a picture needs the library matplotlib, which is not installed")


def save_charts(charts: Sequence[Chart], path: Path) -> None:
    """Draw the charts, two abreast, into a new .png, .svg or .pdf file."""
    check_picture(path)
    import matplotlib
    from matplotlib.figure import Figure

    columns = min(2, len(charts))
    rows = math.ceil(len(charts) / columns)
    picture = io.BytesIO()
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(5.5 * columns, 3.8 * rows), layout="constrained")
        for number, chart in enumerate(charts, start=1):
            axes = figure.add_subplot(rows, columns, number)
            lines = []
            for at, curve in enumerate(chart.curves):
                x, y, spread = curve.points()
                marker = _MARKERS[at % len(_MARKERS)]
                (line,) = axes.plot(x, y, marker=marker, markersize=4, markevery=1 + len(x) // 15)
                axes.fill_between(x, y - spread, y + spread, fc=line.get_color(), alpha=0.15)
                lines.append(line)
            axes.set(title=printable(chart.title), xlabel=chart.x_label, ylabel=chart.y_label)
            if chart.y_range:
                low, high = chart.y_range
                axes.set_ylim(low - 0.02 * (high - low), high + 0.02 * (high - low))
            axes.grid(alpha=0.3)
            axes.legend(lines, [printable(curve.name) for curve in chart.curves], fontsize="small")
        figure.savefig(picture, format=path.suffix[1:].lower(), dpi=130)
    write_bytes(path, picture.getvalue())
