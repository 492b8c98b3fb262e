"""A session as plain text."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from race_tui.race.race import Race
from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict import words
from race_tui.session.history import history
from race_tui.session.reports import listings, story
from race_tui.session.reports.advice import answering_commands, next_commands
from race_tui.session.reports.by_class import chosen_models, class_listing, leader_by_class
from race_tui.session.reports.listings import Listing
from race_tui.session.session import Session
from race_tui.session.storage.paths import SavedSession, argument_for
from race_tui.support.text_table import columns_text

LISTING_HEADER = ("session", "data", "oracle", "strategy", "steps", "status", "leader", "date")
_MOST_MODELS = 15
_MOST_BY_CLASS = 3


def outcome_text(session: Session, snapshot: Snapshot) -> str:
    lines = words.sentences(snapshot.verdict) + story.afterword(session, snapshot)
    text = "\n".join([story.title(session), *lines])
    has_classes = not snapshot.loss.items
    is_measured = has_classes and snapshot.scoring.sample_size and not snapshot.status.is_asking
    return f"{as_text(leader_by_class(snapshot), _MOST_MODELS)}\n\n{text}" if is_measured else text


def next_text(session: Session, snapshot: Snapshot, *, is_answering: bool = False) -> str:
    commands = (answering_commands if is_answering else next_commands)(session, snapshot)
    lines = (f"To {purpose}:\n  {command}" for command, purpose in commands)
    path, name = session.path, argument_for(session.path)
    place = f"Saved as {name}\n  in {path.parent}" if name == path.stem else f"Saved in {path}"
    return "\n".join([place, *lines])


def as_text(listing: Listing, most: int | None = None) -> str:
    """A listing as aligned columns, with at most this many rows."""
    lines, rows = [listing.title], listing.rows[:most]
    if rows:
        lines.append(columns_text(listing.header, rows, left=listing.left))
    if len(rows) < len(listing.rows):
        lines.append(f"and {len(listing.rows) - len(rows):,} more")
    return "\n".join(filter(None, [*lines, listing.note]))


def questions_text(snapshot: Snapshot, top: int) -> str:
    """No more questions than the budget has left, unless `top` is 0 for all."""
    return as_text(listings.questions(snapshot, min(top, snapshot.budget_left or top)))


def report_text(session: Session, race: Race, top: int, detailed: Sequence[str]) -> str:
    """`race` is the session's, at any step. The outcome comes last, where it stays in view."""
    snapshot, steps = race.snapshot(), history(session)[: race.step]
    *asked, models = listings.overview(snapshot, steps)
    parts = [*map(as_text, asked), as_text(models, _MOST_MODELS)]
    shown = chosen_models(snapshot, detailed, _MOST_BY_CLASS)
    by_class = [class_listing(race.pool.names[at], race.confusion(at)) for at in shown]
    parts += map(as_text, [*(replace(each, note="") for each in by_class[:-1]), *by_class[-1:]])
    if not detailed and 0 < len(shown) < len(race.pool):
        parts[-1] += "\nFor another model, add --model NAME."
    if snapshot.winner is None and snapshot.ranking:
        parts.append(questions_text(snapshot, top))
    parts += outcome_text(session, snapshot), next_text(session, session.snapshot())
    return "\n\n".join(parts)


def story_text(session: Session, after: int) -> str:
    """A replay without a screen."""
    snapshot = session.snapshot()
    lines = [
        f"Step {step.number}: {story.move_text(step.answer, snapshot.table)}\n"
        f"  why: {story.why(step, snapshot.settings.strategy)}\n"
        f"  then: {story.changes(step, snapshot.loss)}; {step.after.undominated} undominated"
        for step in history(session)[after:]
    ]
    return "\n".join([*lines, "", outcome_text(session, snapshot)])


def listing_row(entry: SavedSession) -> tuple[str, ...]:
    if (outcome := entry.outcome) is None:
        return (str(entry.path), "", "", "", "", "damaged", "", "")
    stand = str(outcome.step), outcome.status, outcome.leader or ""
    date = f"{datetime.fromisoformat(entry.changed).astimezone():%Y-%m-%d %H:%M}"
    return (str(entry.path), *entry.about, *stand, date)


def listing_text(saved: Sequence[SavedSession]) -> str:
    if not saved:
        return "No session is saved yet. `race-tui simulate iris` makes one."
    table = columns_text(LISTING_HEADER, map(listing_row, saved), left=(0, 1, 2, 3, 5, 6, 7))
    faults = (entry.fault for entry in saved if entry.fault)
    return "\n".join([table, *faults, "", "Next: race-tui inspect, replay or resume SESSION"])
