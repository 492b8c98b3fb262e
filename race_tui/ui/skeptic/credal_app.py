"""What both skeptic screens share: one credal set's labels, its vectors, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import Static

from race_tui.skeptic.io.listing import VectorListing
from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.vectors import TooLargeError, VectorSet, count_text
from race_tui.ui.engine_thread import Progressed
from race_tui.ui.shell import ShellApp
from race_tui.ui.skeptic.lists import LabelList, VectorList
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, content

_LONGEST_PATTERN = 20


@dataclass
class Built(Message):
    turn: int
    credal: CredalSet


@dataclass
class Ranked(Message):
    turn: int
    outcome: VectorListing | TooLargeError


class _Superseded(Exception):
    """Unwinds a ranking that nobody waits for any more."""


class CredalApp(ShellApp[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "criterion(1)", "criterion", tooltip="Next criterion; C goes back"),
        Binding("C", "criterion(-1)", show=False),
        Binding("tab", "focus_next", show=False, tooltip="Next panel"),
    ]
    CSS = (
        ShellApp.CSS
        + """
    #heading { height: 1; padding: 0 1; background: $panel; }
    #heading, #counter { text-wrap: nowrap; text-overflow: ellipsis; }
    #body { height: 1fr; }
    #labels { height: auto; min-height: 4; max-height: 55%; }
    #vectors { height: 1fr; }
    #verdict { height: 5; padding: 0 1; }
    #counter { height: 1; }
    """
    )

    def __init__(self, criterion: Criterion) -> None:
        super().__init__()
        self.criterion = criterion
        self.labels = LabelList(id="labels", classes="panel")
        self.vectors = VectorList(id="vectors", classes="panel")
        self._heading = Static(id="heading")
        self._counter = Static(id="counter")
        self._reason = Static(id="reason")
        self._turn = 0
        self._ranking: VectorListing | TooLargeError | None = None

    def builder(self) -> Callable[[], CredalSet]:
        """A job that makes the set to show. It must not look at the app's state when it runs."""
        raise NotImplementedError

    def subject(self) -> Sequence[str]:
        """What is shown, in a few phrases for the top line."""
        raise NotImplementedError

    def compose_side(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        self.labels.border_title = "Labels: the probability of a 1"
        yield self._heading
        with Horizontal(id="body"):
            yield from self.compose_side()
            yield Vertical(self.labels, self.vectors)
        with Vertical(id="verdict", classes="panel") as verdict:
            verdict.border_title = "Undominated"
            yield self._counter
            yield self._reason
        yield KeyFooter()

    def rebuild(self) -> None:
        """Work the screen out anew, after any change of state."""
        self._turn += 1
        turn, build = self._turn, self.builder()
        phrases = " · ".join(self.subject())
        self._heading.update(content([Span("race-tui skeptic  ", "accent"), Span(phrases)]))
        self.vectors.border_subtitle = "working…"

        def built() -> Built:
            credal = build()
            _ = credal.outer, credal.marginals  # They are cached, so drawing need not wait.
            return Built(turn, credal)

        self.engine.submit(self, built, merge="build")

    def show_labels(self, credal: CredalSet) -> None:
        self.labels.show(credal, (), None)

    def explanation(self) -> Line:
        """A sentence about what is highlighted."""
        if isinstance(self._ranking, TooLargeError):
            return [Span(f"Too large: {self._ranking}.", "warning")]
        if self.labels.has_focus and self.labels.count:
            return self.about_label(self.labels.cursor)
        return [Span(self._ranking.reason(self.vectors.cursor))] if self._ranking else []

    def about_label(self, index: int) -> Line:
        value = self.labels.credal.outer[index]
        side = "above" if value == "1" else "below"
        text = (
            " is undecided: its probability may lie on either side of one half."
            if value == "*"
            else f" is {value}: all of its range lies {side} one half."
        )
        return [Span(self.labels.names[index], "strong"), Span(text)]

    def explain(self) -> None:
        self._reason.update(content(self.explanation()))

    def action_criterion(self, step: int) -> None:
        criteria = list(Criterion)
        self.criterion = criteria[(criteria.index(self.criterion) + step) % len(criteria)]
        self.rebuild()

    def on_built(self, message: Built) -> None:
        if message.turn != self._turn:
            return
        self.show_labels(message.credal)
        self.explain()
        criterion, report = self.criterion, self.engine.progress(self)

        def progress(task: str, done: int, total: int) -> None:
            if message.turn != self._turn:
                raise _Superseded
            report(task, done, total)

        def ranked() -> Ranked | None:
            try:
                return Ranked(message.turn, VectorListing(message.credal, criterion, progress))
            except TooLargeError as error:
                return Ranked(message.turn, error)
            except _Superseded:
                return None

        self.engine.submit(self, ranked, merge="rank")

    def on_progressed(self, message: Progressed) -> None:
        self.vectors.border_subtitle = f"{message.description}: {message.done / message.total:.0%}"

    def on_ranked(self, message: Ranked) -> None:
        if message.turn != self._turn:
            return
        self._ranking = ranking = message.outcome
        outer = self.labels.credal.outer
        self.vectors.border_title = "Label vectors: expected number of wrong labels"
        if isinstance(ranking, VectorListing):
            self.vectors.show(ranking)
            self.vectors.border_subtitle = (
                f"{self.criterion.heading} keeps {count_text(ranking.kept.size)}"
            )
            if len(ranking.varied) < len(outer):
                numbers = " ".join(str(at + 1) for at in ranking.varied)
                self.vectors.border_title = f"Expected wrong labels, varying labels {numbers}"
        else:
            self.vectors.empty_text = "Too large to work out; see below."
            self.vectors.border_subtitle = self.criterion.heading
            self.vectors.set_count(0)
        self._counter.update(content(_counter(outer, ranking)))
        self.query_one(
            "#verdict"
        ).border_subtitle = f"{self.criterion.heading}: vectors {self.criterion.meaning}"
        self.explain()

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        self.explain()

    def on_descendant_focus(self) -> None:
        self.explain()


def _counter(outer: str, ranking: VectorListing | TooLargeError) -> Line:
    exact = count_text(ranking.undominated.size) if isinstance(ranking, VectorListing) else "?"
    return [
        Span(f"{exact} of {count_text(2 ** len(outer))}", "strong"),
        Span(" vectors (exact)   "),
        Span(count_text(VectorSet(outer).size), "strong"),
        Span(" if each label is judged alone (outer)"),
        Span(f" {outer}" * (len(outer) <= _LONGEST_PATTERN), "muted"),
    ]
