"""Every model's errors as a bar, on one axis."""

from collections.abc import Collection

import numpy as np

from race_tui.race.snapshot import Runner, Snapshot
from race_tui.table.names import counted
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, Tone, fit, width_of

_ROOMY = 56


class ModelList(LineList):
    """The leader, then the undominated by regret, then those that lasted longest."""

    _snapshot: Snapshot
    _rivals: Collection[str] = ()

    def show(self, snapshot: Snapshot, *, keep_model: bool) -> None:
        standing, kept = snapshot.standing, self.model if self.count and keep_model else None
        low, high = int(standing.low.min()), int(standing.high.max())
        if self.count:
            # The axis never shrinks, so that the bars are seen to.
            low, high = min(low, self._ends[0]), max(high, self._ends[1])
        else:
            self._longest = max(map(width_of, snapshot.pool.names))
        self._snapshot = snapshot
        self._ends: tuple[int, int] = low, high
        is_other = np.arange(len(snapshot.pool)) != snapshot.ranking.leader
        is_out, since = ~standing.is_undominated, standing.eliminations.step
        self._order = np.lexsort((standing.high, standing.regret, -since, is_out, is_other))
        self.border_title = f"Models: errors on {counted(len(snapshot.table), 'row')}"
        self.set_count(len(self._order), None if kept is None else self._order.tolist().index(kept))

    def mark(self, rivals: Collection[str]) -> None:
        self._rivals = frozenset(rivals)
        self.refresh()

    @property
    def model(self) -> int:
        return int(self._order[self.cursor])

    def header(self, width: int) -> list[Line]:
        name_width, axis, range_width, tail_width = self._layout(width)
        figures = fit("errors" * bool(range_width), range_width, right=True)
        tail = fit("regret", tail_width, right=True)
        ticks, (low, high) = axis.ticks(whole=True), map(str, self._ends)
        if len(ticks.split()) < 2 and low != high and len(low + high) < axis.width:
            ticks = low + high.rjust(axis.width - len(low))
        return [[Span(" " * (name_width + 3) + ticks + figures + tail, "muted")]]

    def line(self, index: int, width: int) -> Line:
        name_width, axis, range_width, tail_width = self._layout(width)
        runner = self._snapshot.runner(int(self._order[index]))
        is_out = runner.eliminated_at is not None
        glyph, tone = self._state(runner)
        low, high = runner.risk
        tail = str(runner.regret)
        if is_out:
            tail = (
                f"out at {runner.eliminated_at} " * (width >= _ROOMY) + f"by {runner.dominated_by}"
            )
        figures = fit(f"{low}–{high}" if low < high else str(low), range_width, right=True)
        return [
            Span(f"{glyph} ", "bad" if is_out else tone),
            Span(fit(runner.name, name_width) + " ", tone),
            *axis.bar(low, high, tone, dotted=is_out),
            Span(figures, "muted"),
            Span(" " + fit(tail, tail_width - 1, right=True), "muted" if is_out else "plain"),
        ]

    def _state(self, runner: Runner) -> tuple[str, Tone]:
        if runner.name == self._snapshot.leader:
            return "★", "good"
        if runner.eliminated_at is not None:
            return "✗", "muted"
        return ("◆", "warning") if runner.name in self._rivals else (" ", "plain")

    def _layout(self, width: int) -> tuple[int, Axis, int, int]:
        name_width = min(self._longest, width // 3)
        range_width, tail_width = 0, max(7, min(self._longest + 4, width // 4))
        if width >= _ROOMY:
            range_width = max(7, 2 * len(str(self._ends[1])) + 2)
            tail_width += 11
        axis = Axis(*self._ends, width - 3 - name_width - range_width - tail_width)
        return name_width, axis, range_width, tail_width
