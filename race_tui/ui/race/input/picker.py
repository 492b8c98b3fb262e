"""The classes or categories that an answer can name, narrowed as the person types."""

from collections.abc import Callable, Iterator, Mapping

from textual import events

from race_tui.support.text import quoted
from race_tui.support.text_table import fit
from race_tui.table.notation.names import match_name
from race_tui.ui.race.input.choices import FEW_NAMES, Query, completed, keys_for, matches
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.names import short_names, widest
from race_tui.ui.widgets.spans import Line, Span

Hints = Mapping[str, str]
"""A few words on each likely name, the likeliest first."""

_LEAST_NAME_WIDTH = 12


class Picker(LineList, can_focus=False):
    """Few names keep their places, beside their keys. Of many, the likely ones come first.

    After the matches comes a line that adds the typed text as a new name.
    """

    HAS_HEADER = False

    def __init__(self, on_click: Callable[[events.Click], object]) -> None:
        super().__init__()
        self._on_name_clicked = on_click
        self._query: Query | None = None
        self._hints: Hints = {}
        self._text = ""
        self.names: list[str] = []
        self.is_picked = False
        """Whether the person has moved the cursor, which otherwise marks a completion."""

    @property
    def name_at_cursor(self) -> str | None:
        """None on the line that adds a name."""
        return self.names[self.cursor] if self.cursor < len(self.names) else None

    def show(self, query: Query, text: str, hints: Hints) -> None:
        """`text` is the name being typed. What was picked stays picked while that is unchanged."""
        if (query, text, hints) == (self._query, self._text, self._hints):
            return
        self.is_picked &= (query, text) == (self._query, self._text)
        picked = self.name_at_cursor if self.is_picked else completed(text, query)
        self._query, self._text, self._hints = query, text, hints
        names = query.names
        if len(query.all_names) > FEW_NAMES:
            places = {name: place for place, name in enumerate(hints)}
            names = sorted(names, key=lambda name: places.get(name, len(places)))
        self.names = matches(text, names)
        if picked is not None and picked not in self.names:
            self.names.insert(0, picked)
        is_new = bool(text.strip()) and match_name(text, query.all_names) is None
        self.shows_cursor = self.is_picked or picked is not None
        last = len(self.names) if self.is_picked else 0
        self.set_count(len(self.names) + is_new, self.names.index(picked) if picked else last)

    def pick(self, step: int) -> None:
        """Move the cursor. The first move only brings it into view."""
        if self.count:
            self.set_count(self.count, self.cursor + (step if self.shows_cursor else 0))
            self.shows_cursor = self.is_picked = True

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if event.chain == 1 and (index := self.index_under(event)) is not None:
            self.set_count(self.count, index)
            self._on_name_clicked(event)

    def lines(self, shown: range, width: int) -> Iterator[Line]:
        assert self._query is not None
        all_names, hints = self._query.all_names, self._hints
        key_of = {name: f"[{key}] " for key, name in keys_for(all_names).items()}
        for name in self.names[shown.start : shown.stop]:
            key = key_of.get(name, "    " if key_of else "")
            hint_width = max(map(len, hints.values())) if name in hints else 0
            room = max(_LEAST_NAME_WIDTH, width - len(key) - hint_width - 1)
            name_width = min(room, widest(all_names) + 2)
            text = fit(short_names(all_names, name_width)[all_names.index(name)], name_width)
            yield [Span(key, "accent"), Span(text), Span(" " + hints.get(name, ""), "muted")]
        if len(self.names) in shown:
            yield [Span(fit(f"+ add {quoted(self._text.strip())}", width), "muted")]
