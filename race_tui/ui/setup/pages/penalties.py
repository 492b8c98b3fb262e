"""What each kind of mistake costs."""

from dataclasses import replace
from functools import partial

from race_tui.models.loss import Loss, as_penalties
from race_tui.session.reports.advice import rare_class
from race_tui.support.text import counted, listed
from race_tui.table.notation.intervals import parse_number
from race_tui.table.notation.names import sorted_names
from race_tui.table.table import Table
from race_tui.ui.dialogs import TextDialog
from race_tui.ui.setup.options import option_entry
from race_tui.ui.setup.page import Entry, Host, StepPage, going_on, one_of, section
from race_tui.ui.setup.preparer import Findings

_EVEN = "The best model is the one with the fewest errors, even if it seldom finds a rare class."
_BALANCED = "Missing a class costs as many times more as it is rarer than the commonest one."
_STATED = "The best model is the one with the least total penalty. Any other mistake costs 1."
_EXAMPLE = "If missing it is as bad as ten false alarms, give 10."


def penalties_page(host: Host, found: Findings) -> StepPage:
    draft, table, loss = host.draft, found.table, found.loss
    assert loss is not None
    penalties = draft.spec.settings.penalties
    costs = [
        f"{f'missing {true}' if said is None else f'{true} as {said}'} costs {amount:g}"
        for true, said, amount in loss.stated()
    ]
    even, balanced = draft.without("penalties"), draft.with_text("penalties", "balanced")
    summary = _STATED if costs else _EVEN
    if not costs and (rare := rare_class(table)):
        summary = f"{rare[1]} If missing it costs more, give it a higher cost."
    entries = [
        going_on(host, listed(costs, 3) or "every mistake costs 1", [summary]),
        Entry(),
        one_of(
            "None",
            "every mistake costs 1",
            partial(host.choose, even),
            [_EVEN],
            is_chosen=not penalties,
        ),
        one_of(
            "Balanced",
            "rare classes count as much as common ones",
            partial(host.choose, balanced),
            [_BALANCED],
            is_chosen=penalties == "balanced",
        ),
        *section("Missing a class", "costs"),
    ]
    known = table.label.known_counts.tolist()
    places = {name: at for at, name in enumerate(loss.classes)}
    for name in sorted_names(loss.classes):
        at = places[name]
        cost = loss.number(loss.worst[at])
        value = (
            f"{cost if loss.is_flat[at] else f'up to {cost}':<8} {counted(known[at], 'known row')}"
        )
        about = [f"What it costs to give a row of {name} another class. {_EXAMPLE}"]
        act = partial(_ask_cost, host, table, loss, name)
        entries.append(Entry(name, value, act, about, tone="plain" if cost == "1" else "strong"))
    pairs = option_entry(host, "penalties")
    if all(said is None for _, said, _ in loss.stated()):
        pairs = replace(pairs, value="none", tone="plain")
    return StepPage("What does a mistake cost?", [*entries, Entry(), pairs])


def _ask_cost(host: Host, table: Table, loss: Loss, name: str) -> None:
    def accept(text: str) -> None:
        others = as_penalties(stated for stated in loss.stated() if stated[0] != name)
        amount = parse_number(text or "1")
        assert not isinstance(others, str)
        penalties = {**others, name: amount} if amount != 1 else others
        Loss.of(table, penalties)
        host.change(host.draft.with_settings(penalties=penalties))

    host.ask(TextDialog(f"What does missing {name} cost?", "", accept, note=_EXAMPLE))
