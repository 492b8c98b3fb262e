"""Every model's errors as a bar, on one axis."""

from collections.abc import Collection

import numpy as np

from race_tui.race.snapshot import ModelStanding, Snapshot
from race_tui.support.text import counted
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, Tone, fit, width_of

_ROOMY = 48
_LINES_PER_PINNED_MODEL = 6


class ModelList(LineList):
    """The leader, then the undominated by regret, then those that lasted longest."""

    _snapshot: Snapshot
    _rivals: Collection[str] = ()
    _still_in = _out = 0

    def show(self, frame: Frame, *, keep_model: bool) -> None:
        snapshot = frame.snapshot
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
        self._out = int(is_out.sum())
        self._still_in = len(is_out) - self._out
        self.border_title = f"Models: errors on {counted(len(snapshot.table), 'row')}"
        self.border_subtitle = "★ leader" + f"  ✗ {self._out:,} out" * bool(self._out)
        self.set_count(len(self._order), None if kept is None else self._order.tolist().index(kept))

    def mark(self, rivals: Collection[str]) -> None:
        self._rivals = frozenset(rivals)
        self.refresh()

    @property
    def model(self) -> int:
        return int(self._order[self.cursor])

    def header(self, width: int) -> list[Line]:
        name_width, axis, tail_width = self._layout(width)
        ticks, (low, high) = axis.ticks(whole=True), map(str, self._ends)
        if len(ticks.split()) < 2 and low != high and len(low + high) < axis.width:
            ticks = low + high.rjust(axis.width - len(low))
        tail = fit("errors  " * (width >= _ROOMY) + "regret", tail_width, right=True)
        return [[Span(" " * (name_width + 3) + ticks + tail, "muted")]]

    @property
    def footer_height(self) -> int:
        """Where the undominated fill the panel, the last models to go out stay in view below."""
        height = self.size.height
        pinned = min(self._out, height // _LINES_PER_PINNED_MODEL)
        return pinned + 1 if pinned and self._still_in >= height - self.HEADER_HEIGHT else 0

    def footer_line(self, index: int, width: int) -> Line:
        if index == 0:
            return [Span("┄ last out ".ljust(width, "┄"), "muted")]
        return self.line(self._still_in + index - 1, width)

    def line(self, index: int, width: int) -> Line:
        name_width, axis, tail_width = self._layout(width)
        runner = self._snapshot.runner(int(self._order[index]))
        is_out, is_roomy = runner.eliminated_at is not None, width >= _ROOMY
        glyph, tone = self._state(runner)
        low, high = runner.risk
        if is_out:
            tail = f"out at {runner.eliminated_at} " * is_roomy + f"by {runner.dominated_by}"
        else:
            tail = (f"{low}–{high}" if low < high else str(low)) * is_roomy + f"{runner.regret:>8}"
        return [
            glyph,
            Span(f" {fit(runner.name, name_width)} ", tone),
            *axis.bar(low, high, tone, dotted=is_out),
            Span(" " + fit(tail.strip(), tail_width - 1, right=True), tone),
        ]

    def _state(self, runner: ModelStanding) -> tuple[Span, Tone]:
        if runner.name == self._snapshot.leader:
            return Span("★", "good"), "good"
        if runner.eliminated_at is not None:
            return Span("✗", "bad"), "muted"
        return Span("◆" if runner.name in self._rivals else " ", "warning"), "plain"

    def _layout(self, width: int) -> tuple[int, Axis, int]:
        name_width = min(self._longest, width // 3)
        tail_width = max(7, min(self._longest + 4, width // 4)) + 11 * (width >= _ROOMY)
        return name_width, Axis(*self._ends, width - 3 - name_width - tail_width), tail_width
