"""Disposable results in the user's cache folder. They are plain data, never pickles."""

import hashlib
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from race_tui.support.errors import SaveError
from race_tui.support.files import write_bytes

_KEPT_SECONDS = 30 * 24 * 3600


def cache_folder(name: str) -> Path:
    return user_cache_path("race-tui") / name


@cache
def source_digest() -> str:
    """A digest of this package's source and of the versions of NumPy and scikit-learn."""
    digest = hashlib.sha256(f"{version('numpy')} {version('scikit-learn')}".encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def keep(path: Path, data: bytes) -> None:
    """Write an entry, in a folder that only its owner can read."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(f"cannot keep finished work in {path.parent}: {error.strerror}") from error
    write_bytes(path, data, overwrite=True)


def prune(folder: Path) -> None:
    """Remove the entries that are over a month old."""
    for path in folder.glob("*"):
        # Another run may be pruning too.
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()
