"""One credal set as yes, no or unsure per label, with its vectors one key away."""

import math
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

from race_tui.skeptic.io.words import short_labels
from race_tui.skeptic.sets.credal import CredalSet, Criterion, LabelLoss
from race_tui.support.progress import Progress
from race_tui.support.text_table import fit
from race_tui.ui.navigation import AppScreen
from race_tui.ui.skeptic.vectors_page import VectorsPage
from race_tui.ui.task import Task
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import widest
from race_tui.ui.widgets.spans import Line, Span, Tone, content

WORDS = {"1": "yes", "0": "no", "*": "unsure"}
_TONES: dict[str, Tone] = {"1": "good", "0": "plain", "*": "warning"}
_TERMS = {
    "Label": "A yes-or-no question. Its bar is the range in which the chance of yes lies.",
    "Unsure": "The range holds 50%, so the data supports neither yes nor no.",
    "Caution": "A higher one widens the ranges: more is unsure, and usually less is wrong.",
    "Error": "The wrong share of the model's answers on training rows that it was not fitted to.",
    "Vector": "An answer to all the labels at once, one digit each in their order, with 1 for yes.",
    "Beaten": "One other vector is better for all the chances allowed, even if their bars overlap.",
    "Loss": "Hamming loss counts wrong labels, and ranking loss the pairs with a no above a yes. "
    "F1 rewards the overlap with the true yeses.",
}


def chance_text(low: float, high: float) -> str:
    """In whole percent, rounded outwards, so that only a certain label shows one of 0 and 100."""
    first, last = math.floor(round(100 * low, 9)), math.ceil(round(100 * high, 9))
    return f"{first}%" if first == last else f"{first}–{last}%"


class LabelList(LineList):
    """Yes, no or unsure for each label, with its probability against the 50% line."""

    credal: CredalSet
    names: tuple[str, ...]
    notes: Mapping[int, str] = MappingProxyType({})
    """A label that has a note shows it in place of its bar."""

    def show(self, credal: CredalSet) -> None:
        self.credal, self.names = credal, tuple(short_labels(credal.labels))
        self.set_count(len(self.names))

    def on_resize(self) -> None:
        # The list grows to fit its labels, which may bring the first ones back into view.
        self.scroll_home(animate=False, immediate=True)

    def lines(self, shown: range, width: int) -> Iterator[Line]:
        name_width = min(widest(self.names) + 1, width - 33)
        # An odd width puts one half on a column.
        axis = Axis(0, 1, (width - name_width - 18) | 1)
        scale = "0%" + "50%".center(axis.width - 4)[:-2] + "100%"
        yield [Span(f"{'':{name_width + 8}}{scale}{'chance':>9}", "muted")]
        for at in shown:
            value, (low, high) = self.credal.outer[at], self.credal.marginals[at]
            name, word = Span(fit(self.names[at], name_width) + " ", "strong"), fit(WORDS[value], 7)
            if at in self.notes:
                yield [name, Span(word, "accent"), Span(self.notes[at], "muted")]
            else:
                bar = axis.bar(low, high, 0.5, _TONES[value])
                yield [name, Span(word, _TONES[value]), *bar, Span(f"{chance_text(low, high):>9}")]


class LabelsScreen(AppScreen):
    """A subclass says which set to show at each caution, in `refresh_set`."""

    TERMS = _TERMS
    CAUTIONS: ClassVar[tuple[float, ...]]
    AUTO_FOCUS = "#labels"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "plus,equals_sign",
            "caution(1)",
            "caution",
            key_display="+/-",
            tooltip="Widen the ranges, or narrow them",
        ),
        Binding("minus", "caution(-1)", show=False),
        Binding("v", "vectors", "vectors", tooltip="Show the answers to all labels at once"),
        Binding("tab", "app.focus_next", show=False, tooltip="Next panel"),
    ]
    DEFAULT_CSS = """
    LabelsScreen #labels { height: auto; min-height: 4; max-height: 60%; }
    LabelsScreen #words { height: 5; padding: 0 1; }
    """

    def __init__(
        self, caution: float, loss: LabelLoss, criterion: Criterion, *below: Widget
    ) -> None:
        super().__init__()
        self.caution, self._loss, self._criterion = caution, loss, criterion
        self.labels = LabelList(id="labels", classes="panel")
        self.labels.border_title, self.labels.empty_text = "Labels", "Working…"
        self.is_ready = False
        """Whether the labels on the screen are those last asked for."""
        self._words = Static(id="words", classes="panel")
        self._building = Task(self)
        self.body += [Vertical(self.labels, *below), self._words]

    def on_mount(self) -> None:
        self.refresh_set()

    def refresh_set(self) -> None:
        raise NotImplementedError

    def show(self, build: Callable[[], CredalSet], then: Callable[[], None] = lambda: None) -> None:
        """`build` runs on the engine thread, and `then` once its labels are listed."""

        def work(progress: Progress) -> CredalSet:
            credal = build()
            _ = credal.outer, credal.marginals  # They are cached, so drawing need not wait.
            return credal

        def show_labels(credal: CredalSet) -> None:
            self.is_ready = True
            self.labels.show(credal)
            then()
            self.explain()

        self.is_ready = False
        self._building.run(work, show_labels)

    def explanation(self, label: int) -> list[Line]:
        value = self.labels.credal.outer[label]
        chance = chance_text(*self.labels.credal.marginals[label])
        side = {"1": "above", "0": "below", "*": "on either side of"}[value]
        name = Span(f"{self.labels.names[label]}: {WORDS[value]}. ", "strong")
        return [[name, Span(f"The chance of yes is {chance}, {side} 50%.")]]

    def explain(self) -> None:
        if self.labels.count:
            self._words.update(content(*self.explanation(self.labels.cursor)))

    def on_line_list_highlighted(self) -> None:
        self.explain()

    def show_progress(self, task: str, done: int, total: int) -> None:
        self._words.update(content([Span(f"{task}: {done / total:.0%}", "muted")]))

    def action_caution(self, direction: int) -> None:
        steps = self.CAUTIONS[::direction]
        if beyond := [each for each in steps if (each - self.caution) * direction > 0]:
            self.caution = beyond[0]
            self.refresh_set()
        else:
            self.app.warn(f"The ranges get no {'wider' if direction > 0 else 'narrower'}.")

    def action_vectors(self) -> None:
        if self.is_ready:
            self.app.push_screen(VectorsPage(self.labels.credal, self._loss, self._criterion))


class StatedScreen(LabelsScreen):
    """A credal set that the user stated. Its caution is added to both ends of every range."""

    CAUTIONS = (0, 0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)

    def __init__(self, credal: CredalSet, name: str, loss: LabelLoss = LabelLoss.HAMMING) -> None:
        super().__init__(0, loss, Criterion.MAXIMAL)
        self._credal, self._subject = credal, name

    def refresh_set(self) -> None:
        credal, amount = self._credal, self.caution
        self.show_heading(f"skeptic · {self._subject}", f"widened by {amount:g}" if amount else "")
        self.show(lambda: credal.widened(amount) if amount else credal)
