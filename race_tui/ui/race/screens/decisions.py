"""The small choices of a running race. Each asks in a dialog, and then requests its change."""

from collections.abc import Callable
from typing import Any

from textual.app import App

from race_tui.race.snapshot import Snapshot
from race_tui.support.text import counted
from race_tui.ui.dialogs import ChoiceDialog
from race_tui.ui.race.desk import Change

Request = Callable[[Change], object]

_MORE_QUESTIONS = (10, 1, 25, 100)


def ending_keys(snapshot: Snapshot) -> list[tuple[str, str]]:
    """What to do once the race has ended, by key."""
    keys = []
    if can_go_on(snapshot):
        keys.append(("g", "go on to a full proof" if snapshot.winner else "go on asking"))
    if snapshot.status == "stalled":
        keys.append(("r", "ask the skipped questions again"))
    return [
        *keys,
        ("tab", "look at the models and their rules"),
        ("p", "replay the race"),
        ("q", "quit, and see how to export results"),
    ]


def can_go_on(snapshot: Snapshot) -> bool:
    return snapshot.status == "budget" or bool(snapshot.winner and snapshot.standing.regret.min())


def go_on(app: App[Any], snapshot: Snapshot, request: Request) -> None:
    def set_limits(budget: int | None, within: float | str) -> None:
        request(lambda session: session.set_limits(budget, within, by="keyboard"))

    if snapshot.winner:
        set_limits(snapshot.settings.budget, 0)
        return
    budgets = [*(snapshot.step + more for more in _MORE_QUESTIONS), None]
    texts = [*(counted(more, "more question") for more in _MORE_QUESTIONS), "until the race ends"]
    within = snapshot.settings.within
    app.push_screen(
        ChoiceDialog("Go on for how long?", texts, lambda at: set_limits(budgets[at], within))
    )


def requeue(app: App[Any], snapshot: Snapshot, request: Request) -> None:
    skipped = snapshot.skipped
    texts = [f"all {len(skipped):,}", *(f"row {skip.row}, {skip.column}" for skip in skipped)]

    def choose(at: int) -> None:
        skips = skipped[at - 1 : at] if at else skipped
        request(lambda session: session.requeue(skips, by="keyboard"))

    if len(skipped) == 1:
        choose(0)
    else:
        app.push_screen(ChoiceDialog("Ask which skipped question again?", texts, choose))
