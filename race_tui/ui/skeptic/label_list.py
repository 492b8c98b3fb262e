"""A credal set's labels, each with its bar."""

import math
from collections.abc import Iterator, Mapping
from types import MappingProxyType

from race_tui.skeptic.io.words import short_labels
from race_tui.skeptic.sets.credal import CredalSet
from race_tui.support.text_table import fit
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import widest
from race_tui.ui.widgets.spans import Line, Span, Tone

WORDS = {"1": "yes", "0": "no", "*": "unsure"}
_TONES: dict[str, Tone] = {"1": "good", "0": "plain", "*": "warning"}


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
