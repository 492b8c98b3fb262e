"""One model: where it stands, how it compares with each rival, and what it does."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static

from race_tui.race.snapshot import Snapshot
from race_tui.session.reports import words
from race_tui.support.text import counted
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, Tone, content, fit, width_of


class PairList(LineList):
    """A model's errors minus each rival's, the most dangerous rival first."""

    def show(self, snapshot: Snapshot, model: int) -> None:
        standing, self._names = snapshot.standing, snapshot.pool.names
        self._low, self._high = standing.pairs[model], -standing.pairs[:, model]
        order = np.lexsort((-self._high, ~standing.is_undominated))
        self._rivals = order[order != model]
        self._is_in = standing.is_undominated
        self._ends = int(self._low.min()), int(self._high.max())
        self._longest = max(map(width_of, self._names))
        self.empty_text = "It has no rival."
        self.set_count(len(self._rivals))

    def header(self, width: int) -> list[Line]:
        name_width, axis, _ = self._layout(width)
        return [[Span(" " * (name_width + 3) + axis.ticks(whole=True), "muted")]]

    def line(self, index: int, width: int) -> Line:
        name_width, axis, range_width = self._layout(width)
        rival = self._rivals[index]
        low, high, is_in = int(self._low[rival]), int(self._high[rival]), self._is_in[rival]
        tone: Tone = "bad" if low > 0 else "good" if high <= 0 else "plain"
        return [
            Span("  " if is_in else "✗ ", "muted"),
            Span(fit(self._names[rival], name_width) + " ", "plain" if is_in else "muted"),
            *axis.bar(low, high, tone, mark=0),
            Span(fit(words.span((low, high)), range_width, right=True)),
        ]

    def _layout(self, width: int) -> tuple[int, Axis, int]:
        name_width = min(self._longest, width // 3)
        range_width = 2 * max(len(str(end)) for end in self._ends) + 5
        return name_width, Axis(*self._ends, width - name_width - 3 - range_width), range_width


class ModelDetails(Vertical):
    DEFAULT_CSS = """
    ModelDetails PairList { height: 2fr; }
    ModelDetails VerticalScroll { height: 3fr; padding: 0 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.pairs = PairList(classes="panel")
        self._text = Static()
        self.about = VerticalScroll(self._text, classes="panel")
        self.tab_order = (self.about, self.pairs)

    def compose(self) -> ComposeResult:
        yield self.about
        yield self.pairs

    def show(self, frame: Frame, model: int) -> None:
        snapshot = frame.snapshot
        runner = snapshot.runner(model)
        if runner.eliminated_at is not None:
            state = (
                f"Out since step {runner.eliminated_at}: {runner.dominated_by} is surely better."
            )
        elif runner.regret:
            state = f"It is at most {counted(runner.regret, 'error')} from the best."
        else:
            state = "No model can make fewer errors."
        role = ": the winner" if snapshot.winner else ": the leader"
        title = runner.name + role * (runner.name == snapshot.leader)
        self.about.border_title = content([Span(title, "strong")])
        rules = ([Span(line)] for line in snapshot.pool.describe(model))
        summary = f"Errors: {words.span(runner.risk)}. {state}"
        self._text.update(content([Span(summary)], [Span("It predicts", "strong")], *rules))
        self.pairs.border_title = "Its errors minus each rival's"
        self.pairs.border_subtitle = "left of 0: it does better"
        self.pairs.show(snapshot, model)
