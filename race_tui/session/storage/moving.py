"""Rename, delete and restore saved sessions. None of these destroys or replaces a file."""

from contextlib import closing
from pathlib import Path

from race_tui.session.storage.log import Writer
from race_tui.support.errors import InputError, SaveError
from race_tui.support.files import require_new, unused_paths
from race_tui.support.text import printable

DELETED = "deleted"
"""The folder, beside a session, to which deleting moves it."""


def rename(path: Path, name: str) -> Path:
    """Give the session another name in its folder. The ending may be left out."""
    stem = name.removesuffix(".jsonl")
    if not stem or stem.startswith(".") or printable(stem) != stem or {"/", "\\"} & set(stem):
        raise InputError("give a name that has no slash, and does not start with a dot")
    target = path.with_name(f"{stem}.jsonl")
    if target != path:
        require_new(target, (".jsonl",))
        _move(path, target)
    return target


def delete(path: Path) -> Path:
    """Move the session into the folder `DELETED`, and say where it now is."""
    return _move(path, next(unused_paths(path.parent / DELETED, path.stem, ".jsonl")))


def restore(path: Path) -> Path:
    """Move a deleted session back. If its name has been taken since, it gets a number."""
    return _move(path, next(unused_paths(path.parent.parent, path.stem, ".jsonl")))


def _move(path: Path, target: Path) -> Path:
    """Refused while a writer holds the session."""
    with closing(Writer(path)):
        try:
            target.parent.mkdir(exist_ok=True)
            # Reserved first, since a plain move would replace a file that has just taken the name.
            target.touch(exist_ok=False)
            try:
                path.replace(target)
            except OSError:
                target.unlink()
                raise
        except OSError as error:
            raise SaveError(f"{path} could not be moved: {error.strerror or error}") from None
    return target
