"""Where sessions are saved, and which ones are there."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import platformdirs

from race_tui.session.storage.format import Outcome, Title
from race_tui.session.storage.log import BusyError, Writer, read_ends
from race_tui.support.errors import InputError, SaveError
from race_tui.support.files import Version, require_short_name, unused_paths, version_of


def folders() -> list[Path]:
    """Those that are browsed. New sessions go to the first."""
    nearby, personal = Path("sessions"), platformdirs.user_data_path("race-tui") / "sessions"
    return [nearby, personal] if nearby.is_dir() else [personal]


def check_unused(path: Path) -> None:
    require_short_name(path)
    if os.path.lexists(path):
        raise InputError(
            f"{path} already exists; choose another name, or resume that session", field="save"
        )
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a name too long)
        raise InputError(f"{path}: there is no folder {path.parent}")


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


@dataclass(frozen=True)
class SavedSession:
    """A line of the listing."""

    path: Path
    version: Version
    title: Title | None = None
    outcome: Outcome | None = None
    changed: str = ""
    """When, in ISO form."""
    fault: str | None = None
    """Why the file cannot be read. It then has no title and no outcome."""

    @property
    def leader(self) -> str | None:
        """None if an earlier release wrote the last line, since those did not record it."""
        return None if self.outcome is None else self.outcome.leader

    @property
    def winner(self) -> str | None:
        has_won = self.outcome is not None and self.outcome.status in ("proven", "confident")
        return self.leader if has_won else None


def saved_sessions(*places: Path) -> list[SavedSession]:
    """Those in these folders, or in the usual ones. Newest first, damaged ones last."""
    paths = (path for place in dict.fromkeys(places or folders()) for path in place.glob("*.jsonl"))
    listed = [_listed(path, version_of(path)) for path in sorted(paths)]
    return sorted(listed, key=lambda entry: entry.changed, reverse=True)


@lru_cache(maxsize=10_000)
def _listed(path: Path, version: Version) -> SavedSession:
    try:
        title, last = read_ends(path)
    except InputError as error:
        return SavedSession(path, version, fault=str(error))
    if last is None:
        return SavedSession(path, version, title, title.outcome, title.created)
    return SavedSession(path, version, title, last.outcome, last.time)


def local_time(iso: str) -> str:
    return f"{datetime.fromisoformat(iso).astimezone():%Y-%m-%d %H:%M}"
