"""What the browser says of a session: its verdict, and on request its report."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from race_tui.race.verdict import words
from race_tui.session.history import history
from race_tui.session.reports import listings, story
from race_tui.session.reports.text import as_text, next_text, outcome_text
from race_tui.session.session import Session
from race_tui.session.storage.listing import SavedSession
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.ui.dialogs import Page
from race_tui.ui.navigation import ScreenMaker
from race_tui.ui.widgets.spans import Line, Span


class Preview(NamedTuple):
    """A session's verdict in words. It holds none of its table."""

    entry: SavedSession
    """With the leader, even if the log has none; or with a fault that the listing did not meet."""
    lines: list[Line]


def preview_of(entry: SavedSession, progress: Progress) -> Preview:
    """It works out no bound, unless another release wrote the session's last line."""
    try:
        session = Session.open(entry.path, progress=progress, lazy=True)
        verdict = session.saved_verdict()
    except InputError as error:
        damaged = SavedSession(entry.path, entry.version, fault=str(error))
        return Preview(damaged, [[Span(f"✗ {error}", "bad")]])
    session.keep_bounds()
    outcome = msgspec.structs.replace(session.outcome, status=verdict.status, leader=verdict.leader)
    headline, *rest = words.sentences(verdict)
    lines: list[Line] = [
        [Span(headline, "good" if verdict.winner else "strong")],
        *([Span(sentence)] for sentence in rest),
        [Span(f"{story.title(session)} · {counted(verdict.scope.rows, 'row')}", "muted")],
    ]
    return Preview(replace(entry, outcome=outcome), lines)


def report_page(path: Path, progress: Progress) -> ScreenMaker:
    """The outcome comes first, where a page leaves it in view."""
    session = Session.open(path, progress=progress)
    snapshot, steps = session.snapshot(), history(session)
    tables = (
        listings.models(snapshot),
        listings.eliminations(snapshot),
        listings.by_column(snapshot, steps),
        listings.answers(snapshot, steps),
    )
    parts = [*session.notices, outcome_text(session, snapshot), next_text(session, snapshot)]
    lines = [[Span(line)] for line in "\n\n".join([*parts, *map(as_text, tables)]).split("\n")]
    return partial(Page, session.path.name, lambda width: lines)
