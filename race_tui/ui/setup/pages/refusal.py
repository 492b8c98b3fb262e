"""A refusal as a question: its fixes are the answers."""

from collections.abc import Iterator, Sequence
from functools import partial

from race_tui.session.flags import as_flag
from race_tui.ui.setup.options import OPTIONS, edit, fix_entry
from race_tui.ui.setup.page import Entry, Host, StepPage
from race_tui.ui.setup.preparer import Refusal

_NOT_REMOVABLE = ("models", "predictions")


def refusal_page(host: Host, refusal: Refusal, otherwise: Sequence[Entry]) -> StepPage:
    """`otherwise` are the ways out that the step always has."""
    error, draft = refusal.error, host.draft
    fixes = [fix for fix in error.fixes if draft.takes(fix.field)]
    entries = [fix_entry(host, fix, refusal.header, ()) for fix in fixes]
    if error.field is not None and draft.takes(error.field) and error.field not in _NOT_REMOVABLE:
        entries += _stated(host, error.field)
    gap = [Entry()] if entries else []
    return StepPage(
        "Which is it?" if fixes else "What now?", [*entries, *gap, *otherwise], error.message
    )


def _stated(host: Host, field: str) -> Iterator[Entry]:
    """Ways to change what was stated for the field at fault."""
    texts = host.draft.texts(field)
    for text in texts:
        flag = as_flag(field, text)
        if isinstance(text, str):
            yield Entry("Change it", flag, partial(edit, host, field, text), [flag])
        leave_out = partial(host.change, host.draft.without(field, text))
        yield Entry("Leave it out", flag, leave_out, [flag])
    if not texts and field in OPTIONS and not OPTIONS[field].choices:
        yield Entry(
            "State it", as_flag(field), partial(edit, host, field, ""), [OPTIONS[field].about]
        )
