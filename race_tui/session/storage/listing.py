"""The saved sessions, each read only at its first and last line."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from race_tui.session.storage.format import Outcome
from race_tui.session.storage.log import Log
from race_tui.session.storage.paths import folders
from race_tui.support.errors import InputError
from race_tui.support.files import Version, version_of


@dataclass(frozen=True)
class SavedSession:
    """A line of the listing."""

    path: Path
    version: Version
    about: tuple[str, ...] = ()
    """The data's name, the oracle and the strategy."""
    outcome: Outcome | None = None
    changed: str = ""
    """When, in ISO form."""
    fault: str | None = None
    """Why the file cannot be read. It then has no outcome."""

    @property
    def winner(self) -> str | None:
        return self.outcome.leader if self.outcome and self.outcome.status.has_winner else None

    def facts(self) -> dict[str, Any]:
        """The keys of the JSON. The leader is None if the last line does not name one."""
        if self.outcome is None:
            return {"session": str(self.path), "status": "damaged", "error": self.fault}
        return {
            "session": str(self.path),
            **dict(zip(("data", "oracle", "strategy"), self.about, strict=True)),
            "step": self.outcome.step,
            "status": self.outcome.status,
            "leader": self.outcome.leader,
            "winner": self.winner,
            "date": self.changed,
        }


def saved_sessions(*places: Path) -> list[SavedSession]:
    """Those in these folders, or in the usual ones. Newest first, damaged ones last."""
    paths = (path for place in dict.fromkeys(places or folders()) for path in place.glob("*.jsonl"))
    listed = [_listed(path, version_of(path)) for path in sorted(paths)]
    return sorted(listed, key=lambda entry: entry.changed, reverse=True)


@lru_cache(maxsize=10_000)
def _listed(path: Path, version: Version) -> SavedSession:
    try:
        log = Log(path)
        title, last = log.title(), log.event(len(log.lines)) if log.lines[1:] else None
    except InputError as error:
        return SavedSession(path, version, fault=str(error))
    about = title.data, title.oracle, str(title.settings.get("strategy"))
    outcome, changed = (last.outcome, last.time) if last else (title.outcome, title.created)
    return SavedSession(path, version, about, outcome, changed)
