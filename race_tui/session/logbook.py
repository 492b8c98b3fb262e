"""A session's events in memory, with their changes, and which of them are in force."""

from race_tui.race.moves import Skip
from race_tui.race.recording.changes import Change, Requeue, Undo
from race_tui.session.storage.format import AnyEvent, Entry


class Logbook:
    """`events` and `changes` run in parallel."""

    def __init__(self) -> None:
        self.events: list[AnyEvent] = []
        self.changes: list[Change] = []
        self.in_force: dict[int, Entry] = {}
        """The events of the moves in force, by their place."""

    @property
    def entries(self) -> list[Entry]:
        return list(self.in_force.values())

    def add(self, event: AnyEvent, change: Change) -> None:
        if isinstance(event, Entry):
            self.in_force[len(self.events)] = event
        elif isinstance(change, Undo):
            self.in_force.popitem()
        elif isinstance(change, Requeue):
            gone = set(change.skips)
            for at in list(self.in_force):
                if isinstance(move := self.changes[at], Skip) and move in gone:
                    del self.in_force[at]
        self.events.append(event)
        self.changes.append(change)
