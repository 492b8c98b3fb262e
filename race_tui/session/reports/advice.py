"""What to tell a person before the first question, and which commands to offer after the last."""

from race_tui.race.snapshot import Snapshot
from race_tui.session.flags import as_flag
from race_tui.session.reports import words
from race_tui.session.session import Session
from race_tui.session.storage.naming import argument_for

_FEW_LABELS = 20
_RARE = 5
"""A class is rare if the commonest one has this many times its known labels."""


def opening_notes(session: Session) -> list[str]:
    """How the files were read, and what the settings mean for this table."""
    snapshot = session.snapshot()
    notes = (*session.problem.notes, words.penalties(snapshot), _imbalance(snapshot))
    return [note for note in notes if note]


def _imbalance(snapshot: Snapshot) -> str | None:
    """A warning that counting errors neglects a rare class."""
    label = snapshot.table.label
    counts = label.possible[~label.open].sum(axis=0)
    known = int(counts.sum())
    if snapshot.settings.penalties or known < _FEW_LABELS:
        return None
    # With many classes and few labels, some are rare by chance alone.
    rarest, is_dominated = int(counts.argmin()), counts.max() >= 0.5 * known
    if not is_dominated or counts.max() < _RARE * counts[rarest]:
        return None
    name = label.categories[rarest]
    return (
        f"Only {counts[rarest]:,} of {known:,} known labels are {name}. Every mistake counts the "
        f"same, so the winner may be a model that seldom finds {name}. If missing it costs more, "
        f"start again with {as_flag('penalties', f'{name}=10')} or --penalty balanced."
    )


def next_commands(session: Session, snapshot: Snapshot) -> list[tuple[str, str]]:
    """Commands that make sense now, each with what it does."""
    path = argument_for(session.path)
    commands: list[tuple[str, str]] = []
    if snapshot.status == "running":
        commands.append((f"resume {path}", "go on"))
    elif snapshot.status == "budget":
        commands.append((f"resume {path} --budget {2 * snapshot.step or 10}", "go on"))
    if snapshot.status == "stalled" or words.waits_on_skipped(snapshot):
        commands.append((f"resume {path} --requeue", "ask the skipped cells again"))
    if snapshot.status != "running" and snapshot.pool.reads_features:
        model = f"model{snapshot.pool.export_suffix}"
        commands.append((f"export {path} --model {model}", f"save {snapshot.leader}"))
        commands.append((f"predict {path} new.csv", f"apply {snapshot.leader} to new rows"))
        if session.problem.recipe is not None:
            retrain = "use a model retrained on the answers, often better on new rows"
            commands.append((f"predict {path} new.csv --retrain", retrain))
    if snapshot.step:
        commands.append((f"export {path} --table filled.csv", "save the table with the answers"))
        commands.append((f"replay {path}", "step through the race"))
    else:
        commands.append((f"inspect {path}", "see where the models stand"))
    return [(f"race-tui {command}", purpose) for command, purpose in commands]
