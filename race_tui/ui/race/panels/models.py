"""The models: each score as a bar on one axis, and one model in detail."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict import numerals, words
from race_tui.race.verdict.figures import Scores
from race_tui.support.arrays import Floats
from race_tui.support.text import counted
from race_tui.support.text_table import fit, width_of
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import short_names, widest
from race_tui.ui.widgets.spans import Line, Span, Tone, content

_CONTENDER = 0.05
"""The chance of being best from which a model's bar must fit the axis."""
_IN_FOCUS = 8
"""Of so many first models, half have their estimate on the axis."""
_WIDE, _MOST_STRETCH = 0.25, 10
"""Certain ranges fit the axis, unless they span more than this and that many likely ones."""
_LEAST_SPAN = 0.02
_ROOMY = 50


class ModelList(LineList):
    """The leader, then the undominated by their estimate, then those that lasted longest."""

    HAS_FOOTER = True

    shows_cursor = False
    _snapshot: Snapshot
    _ends = (0.0, 0.0)

    def show(self, snapshot: Snapshot) -> None:
        kept = self.model if self.has_focus else None
        self._snapshot, standing, scores = snapshot, snapshot.standing, snapshot.scoring.scores
        is_other = np.arange(len(snapshot.pool)) != snapshot.choice
        worse = scores.value.round(4) * (1 if scores.is_cost else -1)
        keys = worse, -standing.eliminations.step, ~standing.is_undominated, is_other
        self._order = np.lexsort(keys)
        self._is_contender = ~is_other | (snapshot.estimate.share >= _CONTENDER)
        self._fit_axis(scores.value[self._order[:_IN_FOCUS]])
        title = f"Models: {scores.title} on {counted(snapshot.scope.rows, snapshot.loss.case)}"
        self.border_title = content([Span(title, "strong")])
        legend = [Span("─ certain  ", "muted"), Span("━", "accent"), Span(" likely", "muted")]
        is_apart = snapshot.ranking.leader != snapshot.choice
        self.border_subtitle = content([*legend, Span("  ◇ raced for" * is_apart, "muted")])
        self.set_count(len(self._order), 0 if kept is None else self._order.tolist().index(kept))

    @property
    def model(self) -> int:
        return int(self._order[self.cursor])

    def on_focus(self) -> None:
        self.shows_cursor = True

    def on_blur(self) -> None:
        self.shows_cursor = False

    def lines(self, shown: range, width: int) -> Iterator[Line]:
        snapshot, scores = self._snapshot, self._snapshot.scoring.scores
        names = short_names(snapshot.pool.names, width * 3 // 8)
        indent = widest(names) + 3
        axis = Axis(*self._ends, width - indent - len(_tail(width, "", "")))
        in_percent = Axis(100 * axis.low, 100 * axis.high, axis.width)
        ticks, title = (
            (axis.ticks(), "cost") if scores.is_cost else (in_percent.ticks("%"), "score")
        )
        yield [Span(" " * indent + ticks + _tail(width, title, "best"), "muted")]
        for model in self._order[shown.start : shown.stop].tolist():
            certain, value = tuple(scores.certain[model]), scores.value[model]
            tone: Tone = "plain" if self._is_contender[model] else "muted"
            glyph = Span("◇" if model == snapshot.ranking.leader else " ")
            if model == snapshot.choice:
                glyph, tone = Span("★", "good"), "good"
            if snapshot.standing.is_undominated[model] or model == snapshot.choice:
                thick: Tone = "accent" if tone == "plain" else tone
                bar = axis.nested(certain, tuple(scores.likely[model]), value, thick)
            else:
                glyph, bar = Span("✗", "bad"), axis.nested(certain, None, None, tone)
            name = Span(f" {fit(names[model], indent - 3)} ", tone)
            tail = _tail(width, scores.text(value, 1), self._chance_text(model))
            yield [glyph, name, *bar, Span(tail, tone)]
        if scores.baseline_name:
            yield [Span(_baseline_text(scores, axis, indent, width), "warning")]

    def _chance_text(self, model: int) -> str:
        """Rounded down, so that the column never adds up to more than 100%."""
        regret = self._snapshot.standing.regret
        if not self._snapshot.standing.is_undominated[model]:
            return "out"
        if regret.min() == 0:
            return "" if regret[model] else "sure"
        percent = min(99, math.floor(100 * self._snapshot.estimate.share[model]))
        return f"{percent}%" if percent else "<1%"

    def _fit_axis(self, first_values: Floats) -> None:
        """The axis stays put while it still serves, so that the bars are seen to move."""
        scores = self._snapshot.scoring.scores
        full = float(scores.certain.max()) if scores.is_cost else 1.0
        # The median keeps one hopeless model from squeezing the others into a corner.
        likely = np.append(scores.likely[self._is_contender], np.median(first_values))
        certain = np.append(scores.certain[self._is_contender], likely)
        fits = np.ptp(certain) <= max(_WIDE * full, _MOST_STRETCH * np.ptp(likely))
        low, high = np.sort(certain if fits else likely)[[0, -1]].tolist()
        (start, end), span = self._ends, max(high - low, _LEAST_SPAN * full)
        if not (start <= low and high <= end and 0 < end - start <= 1.6 * span):
            margin = (1.08 * span - (high - low)) / 2
            self._ends = max(0.0, low - margin), min(full, high + margin)


def _baseline_text(scores: Scores, axis: Axis, indent: int, width: int) -> str:
    """Its name and score, beside a mark on the axis if there is room."""
    value = scores.text(scores.baseline)
    text = f"{fit(scores.baseline_name, width - len(value) - 4).rstrip()}: {value}"
    at = indent + axis.column(scores.baseline)
    is_on_axis = axis.low <= scores.baseline <= axis.high
    if is_on_axis and width_of(text) < at:
        return f"{fit(text, at - 1, right=True)} ▲"
    if is_on_axis and at + 2 + width_of(text) <= width:
        return " " * at + f"▲ {text}"
    return f"  {text}"


def _tail(width: int, score: str, chance: str) -> str:
    return (score.rjust(7) if width >= _ROOMY else "") + chance.rjust(5)


def model_lines(snapshot: Snapshot, model: int) -> Iterator[Line]:
    runner, regret = snapshot.runner(model), int(snapshot.standing.regret[model])
    if runner.eliminated_at is not None:
        state = f"Out since step {runner.eliminated_at}: {runner.dominated_by} is surely better."
    elif regret:
        state = f"At most {words.amount(snapshot.verdict, regret)} from the best."
    else:
        state = "No model can beat it."
    scores = snapshot.scoring.scores
    write = partial(scores.text, digits=1)
    certain, likely = (
        numerals.span(ends[model], write) for ends in (scores.certain, scores.likely)
    )
    yield [Span("Certain: ", "muted"), Span(f"{certain}.")]
    yield [Span("Estimate: ", "muted"), Span(f"{write(scores.value[model])}, likely {likely}.")]
    yield [Span(state)]
    if snapshot.pool.reads_features:
        yield from ([], [Span("It predicts", "strong")])
        yield from ([Span(line)] for line in snapshot.pool.describe(model))
