"""The screen of `skeptic tree`."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import ClassVar

from textual.binding import Binding, BindingType

from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.tree import CredalTree
from race_tui.support.text import counted
from race_tui.ui.skeptic import explanations
from race_tui.ui.skeptic.credal_app import CredalApp

_WIDENINGS = [
    Decimal(text) for text in ("0", "0.001", "0.01", "0.02", "0.05", "0.1", "0.2", "0.3", "0.5")
]
_WIDEN = "Widen every range, or narrow it back"


class TreeApp(CredalApp):
    AUTO_FOCUS = "#vectors"
    HELP_SECTIONS = (*explanations.GENERAL, *explanations.TREES)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("plus,equals_sign", "widen(1)", "widen", key_display="+", tooltip=_WIDEN),
        Binding("minus", "widen(-1)", "narrow", tooltip=_WIDEN),
    ]

    def __init__(self, credal: CredalSet, name: str) -> None:
        super().__init__(Criterion.MAXIMAL)
        self._credal, self._subject_name = credal, name
        self._widening = 0

    def on_mount(self) -> None:
        self.rebuild()

    def builder(self) -> Callable[[], CredalSet]:
        credal, amount = self._credal, _WIDENINGS[self._widening]
        return lambda: credal.widened(amount) if amount else credal

    def subject(self) -> Sequence[str]:
        count = len(self._credal.labels)
        is_tree = isinstance(self._credal, CredalTree)
        kind = (
            f"a tree of {counted(count, 'label')}"
            if is_tree
            else counted(count, "independent label")
        )
        widened = [f"widened by {_WIDENINGS[self._widening]}"] if self._widening else []
        return [self._subject_name, kind, *widened]

    def action_widen(self, step: int) -> None:
        if 0 <= self._widening + step < len(_WIDENINGS):
            self._widening += step
            self.rebuild()
        else:
            self.warn("The ranges are as you gave them." if step < 0 else "This is the widest.")
