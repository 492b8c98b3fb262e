"""The panels that show one credal set: its labels, the answers that a loss keeps, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from race_tui.skeptic.sets.credal import CredalSet, Criterion, LabelLoss
from race_tui.skeptic.sets.vectors import TooLargeError
from race_tui.support.progress import Progress
from race_tui.ui.engine_thread import Progressed
from race_tui.ui.shell import ShellApp
from race_tui.ui.skeptic.hamming_listing import HammingListing
from race_tui.ui.skeptic.listing import (
    AnswerListing,
    F1Listing,
    OrderListing,
    RankingListing,
    on_its_own,
)
from race_tui.ui.skeptic.lists import AnswerList, LabelList
from race_tui.ui.task import Task
from race_tui.ui.widgets.heading import Heading
from race_tui.ui.widgets.spans import Line, Span, content


@dataclass
class SetShown(Message):
    """The labels of the set that `CredalView.show` was asked for under `key` are on the screen."""

    key: int


class CredalView(Vertical):
    """The body of both skeptic screens. It owns the choice of loss and criterion.

    `under_heading` and `side` are the app's own widgets. `amend` may replace or extend the
    sentence that explains whatever is highlighted.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("l", "loss", "loss", tooltip="Next loss: Hamming, ranking or F1"),
        Binding("c", "criterion(1)", "criterion", tooltip="Next criterion; C goes back"),
        Binding("C", "criterion(-1)", show=False),
        Binding("tab", "app.focus_next", show=False, tooltip="Next panel"),
    ]
    DEFAULT_CSS = """
    CredalView {
        #body { height: 1fr; }
        #labels { height: auto; min-height: 4; max-height: 60%; }
        #answers { height: 1fr; }
        #verdict { height: 5; padding: 0 1; }
        #counter { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    }
    """

    def __init__(
        self,
        shell: ShellApp,
        loss: LabelLoss,
        criterion: Criterion,
        *,
        under_heading: Sequence[Widget] = (),
        side: Sequence[Widget] = (),
        amend: Callable[[Line], Line] = lambda line: line,
    ) -> None:
        super().__init__()
        self._shell, self._loss, self._criterion = shell, loss, criterion
        self._under_heading, self._side, self._amend = under_heading, side, amend
        self.labels = LabelList(id="labels", classes="panel")
        self._answers = AnswerList(id="answers", classes="panel")
        self._heading, self._counter, self._reason = Heading(), Static(id="counter"), Static()
        self._verdict = Vertical(self._counter, self._reason, id="verdict", classes="panel")
        self._subject = ""
        self._building, self._deciding = Task(self), Task(self)
        self._credal: CredalSet | None = None
        """None while the set to show is being made."""
        self._outcome: AnswerListing | TooLargeError | None = None

    def compose(self) -> ComposeResult:
        self.labels.border_title = "Labels: the probability of a 1"
        self.labels.empty_text = "Working…"
        self._verdict.border_title = "Undominated"
        yield self._heading
        yield from self._under_heading
        yield Horizontal(*self._side, Vertical(self.labels, self._answers), id="body")
        yield self._verdict

    def show(
        self,
        subject: str,
        build: Callable[[], CredalSet],
        settled: Sequence[int] | None = None,
        key: int = 0,
    ) -> None:
        """Show the set that `build` makes. It runs on the engine thread, so must read no state."""
        self._subject, self._credal = subject, None
        self._start_work()

        def work(progress: Progress) -> CredalSet:
            credal = build()
            _ = credal.outer, credal.marginals  # They are cached, so drawing need not wait.
            return credal

        def show_labels(credal: CredalSet) -> None:
            self._credal, self._outcome = credal, None
            self.labels.show(credal, settled)
            self.post_message(SetShown(key))
            self._decide()

        self._building.run(work, show_labels)

    def explain(self) -> None:
        self._reason.update(content(self._amend(self._explanation())))

    def action_loss(self) -> None:
        losses = list(LabelLoss)
        self._loss = losses[(losses.index(self._loss) + 1) % len(losses)]
        self._decide()

    def action_criterion(self, step: int) -> None:
        if self._loss is not LabelLoss.HAMMING:
            self._shell.warn("The other criteria need Hamming loss; l changes the loss.")
            return
        criteria = list(Criterion)
        self._criterion = criteria[(criteria.index(self._criterion) + step) % len(criteria)]
        self._decide()

    def _show_answers(self, outcome: AnswerListing | TooLargeError) -> None:
        self._outcome = outcome
        answers = self._answers
        if isinstance(outcome, AnswerListing):
            answers.show(outcome)
            answers.border_title, answers.border_subtitle = outcome.title, outcome.subtitle
            self.labels.annotate(outcome.notes)
            self._counter.update(content(outcome.counter))
        else:
            answers.empty_text = "Too large to work out; see below."
            answers.border_title, answers.border_subtitle = "Label vectors", ""
            answers.set_count(0)
            self.labels.annotate(())
        criterion = self._criterion if self._loss is LabelLoss.HAMMING else Criterion.MAXIMAL
        self._verdict.border_subtitle = f"{criterion.heading}: vectors {criterion.meaning}"
        if self._loss is LabelLoss.RANKING:
            self._verdict.border_subtitle = "maximality: rankings that no other always beats"
        self._counter.display = isinstance(outcome, AnswerListing)
        self.explain()

    def on_progressed(self, message: Progressed) -> None:
        self._answers.border_subtitle = f"{message.description}: {message.done / message.total:.0%}"

    def on_line_list_highlighted(self) -> None:
        self.explain()

    def on_descendant_focus(self) -> None:
        self.explain()

    def _start_work(self) -> None:
        self._deciding.cancel()
        self._heading.show(f"skeptic · {self._subject}", self._loss.heading)
        self._answers.border_subtitle = "working…"

    def _decide(self) -> None:
        self._start_work()
        if self._credal is not None:
            work = partial(_listing, self._credal, self._loss, self._criterion)
            self._deciding.run(work, self._show_answers)

    def _explanation(self) -> Line:
        outcome, label = self._outcome, self.labels.cursor
        if isinstance(outcome, TooLargeError):
            return [Span(f"Too large: {outcome.message}.", "warning")]
        if self.labels.has_focus and self.labels.count:
            about = on_its_own(self.labels.credal.outer[label])
            name = Span(self.labels.names[label], "strong")
            return [name, Span(about if outcome is None else outcome.about_label(label))]
        return [] if outcome is None else [Span(outcome.reason(self._answers.cursor))]


def _listing(
    credal: CredalSet, loss: LabelLoss, criterion: Criterion, progress: Progress
) -> AnswerListing | TooLargeError:
    try:
        match loss:
            case LabelLoss.HAMMING:
                return HammingListing(credal, criterion, progress)
            case LabelLoss.RANKING:
                return RankingListing(credal, progress)
            case LabelLoss.F1:
                return F1Listing(credal, progress)
    except TooLargeError as error:
        return OrderListing(credal) if loss is LabelLoss.RANKING else error
