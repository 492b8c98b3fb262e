"""Where sessions are saved, and how they are found and listed."""

import os
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import platformdirs

from race_tui.session.storage.format import FORMAT, Outcome
from race_tui.session.storage.log import BusyError, Log, Writer
from race_tui.support.errors import InputError, SaveError
from race_tui.support.files import Version, require_new, unused_paths, version_of


def folders() -> list[Path]:
    """Those that are browsed. New sessions go to the first."""
    nearby, personal = Path("sessions"), platformdirs.user_data_path("race-tui") / "sessions"
    return [nearby, personal] if nearby.is_dir() else [personal]


def check_unused(path: Path) -> None:
    try:
        require_new(path, endings=("",))
    except InputError as error:
        raise InputError(error.message, field="save") from None


def claim(path: Path | None, name: str) -> Writer:
    """The right to create `path` or, with none, a session named after the time and the data."""
    if path is not None:
        check_unused(path)
        return Writer(path)
    folder = folders()[0]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(
            f"{folder} cannot be made: {error.strerror}; save the session elsewhere"
        ) from None
    plain = re.sub(r"[^\w-]+", "-", name).strip("-")[:40] or "race"
    # The date comes first so that no user's session can match the tracked example-*.jsonl.
    paths = unused_paths(folder, f"{datetime.now():%Y%m%d-%H%M%S}-{plain}", ".jsonl")
    while True:
        with suppress(BusyError):
            writer = Writer(next(paths))
            # Another program may have created the file just before the lock was taken.
            if not os.path.lexists(writer.path):
                return writer
            writer.close()


def located(given: Path) -> Path:
    """The session that a typed name or path stands for. A file of that very name comes first."""
    if given.parent != Path():
        return given
    named = (folder / f"{given}.jsonl" for folder in folders())
    return next(filter(os.path.lexists, (given, *named)), given)


def argument_for(path: Path) -> str:
    """What to type for this session, quoted for a shell."""
    return shlex.quote(path.stem if located(Path(path.stem)) == path else str(path))


def is_session(path: Path) -> bool:
    """A session may have any name, but names its format at its start."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return FORMAT.encode() in file.read(200)
    return False


@dataclass(frozen=True)
class SavedSession:
    """A line of the listing."""

    path: Path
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
        return SavedSession(path, fault=str(error))
    about = title.data, title.oracle, str(title.settings.get("strategy"))
    outcome, changed = (last.outcome, last.time) if last else (title.outcome, title.created)
    return SavedSession(path, about, outcome, changed)
