"""The answers to all the labels at once, as `skeptic tree` prints them."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from race_tui.skeptic.io.tree_report import tree_report
from race_tui.skeptic.sets.credal import CredalSet, Criterion, LabelLoss
from race_tui.skeptic.sets.vectors import VectorSet
from race_tui.support.progress import Progress
from race_tui.support.text_table import columns_text
from race_tui.ui.dialogs import Page
from race_tui.ui.task import Task
from race_tui.ui.widgets.spans import Span

_MOST_COMPARED = 64


class VectorsPage(Page):
    """The vectors or rankings that a loss keeps. The slower criteria wait for a key."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("l", "loss", "next loss"),
        Binding("c", "criteria", "all criteria"),
        Binding("v", "dismiss", show=False),
    ]

    def __init__(self, credal: CredalSet, loss: LabelLoss, criterion: Criterion) -> None:
        super().__init__("")
        self._credal, self._loss, self._criteria = credal, loss, [criterion]
        self._work = Task(self)

    def on_mount(self) -> None:
        self._fill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "criteria" or self._loss is LabelLoss.HAMMING

    def action_loss(self) -> None:
        losses = list(LabelLoss)
        self._loss = losses[(losses.index(self._loss) + 1) % len(losses)]
        self._fill()

    def action_criteria(self) -> None:
        self._criteria = list(Criterion)
        self._fill()

    def _fill(self) -> None:
        credal, loss = self._credal, self._loss
        others = self._criteria if loss is LabelLoss.HAMMING else []

        def work(progress: Progress) -> str:
            document, text = tree_report(credal, loss, others, progress)
            omitted = (f"Left out: {reason}." for reason in document["omitted"].values())
            return "\n".join([text, *omitted, "", _losses_text(credal) if others else ""])

        def show(text: str) -> None:
            self.panel.show(lambda width: [[Span(line)] for line in text.split("\n")])

        self.panel.border_title = f"All labels at once, under {loss.heading}"
        self.refresh_bindings()
        show("Working…")
        self._work.run(work, show, lambda error: show(f"Too large: {error.args[0]}."))


def _losses_text(credal: CredalSet) -> str:
    """Each vector of the outer approximation, if they are few, and one that beats it."""
    if (outer := VectorSet(credal.outer)).size > _MOST_COMPARED:
        return ""
    rows = [
        [vector, f"{low:.3f} to {high:.3f}", credal.dominator(vector) or ""]
        for vector, (low, high) in zip(outer, credal.expected_losses(list(outer)), strict=True)
    ]
    return columns_text(["vector", "expected wrong labels", "always beaten by"], rows)
