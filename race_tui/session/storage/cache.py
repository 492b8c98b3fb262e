"""Bounds and samples kept on disk, so that opening a session does not work them out again.

The cache is disposable. An entry is plain arrays in the user's cache folder, and is used only for
the same header, the same moves and the same code.
"""

import hashlib
import io
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import numpy as np

from race_tui.race.proof.changes import CURRENT
from race_tui.session.storage.format import Entry, Skipped
from race_tui.support.arrays import Arrays
from race_tui.support.cache import cache_folder, keep, prune, source_digest


class BoundsCache:
    """One session's entry."""

    def __init__(self, header: bytes) -> None:
        self._header_digest = hashlib.sha256(header.rstrip()).hexdigest()
        self._path = cache_folder("bounds") / f"{self._header_digest[:32]}.npz"
        self._kept = "", 0
        """The key and the cached rows of what the file holds."""

    def _key(self, entries: Sequence[Entry], saved: Arrays) -> str:
        revisions = int(saved["revisions"])
        changes = [entry for entry in entries if not isinstance(entry, Skipped)][:revisions]
        # An array whose stated shape or type is damaged is read only in part, so no CRC is checked.
        forms = sorted((name, array.shape, array.dtype.str) for name, array in saved.items())
        content = source_digest(), self._header_digest, revisions, changes, forms
        return hashlib.sha256(msgspec.msgpack.encode(content)).hexdigest()

    def load(self, entries: Sequence[Entry]) -> Arrays | None:
        """The work on some first part of the moves in force, if it is there and whole."""
        # Damage can surface as almost any error, and every one only means a miss.
        with suppress(Exception), np.load(self._path, allow_pickle=False) as archive:
            saved = dict(archive)  # The archive checks each array against its CRC.
            if (key := str(saved.pop("key"))) == self._key(entries, saved):
                self._kept = key, _cached_rows(saved)
                return saved
        return None

    def store(self, entries: Sequence[Entry], saved: Arrays) -> None:
        key = self._key(entries, saved)
        if (key, _cached_rows(saved)) == self._kept:
            return
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, key=key, **saved)
        with suppress(OSError):
            keep(self._path, buffer.getvalue())
            prune(self._path.parent)
        self._kept = key, _cached_rows(saved)


def _cached_rows(saved: Arrays) -> int:
    """They can grow without a move."""
    return sum(int(rows.sum()) for name, rows in saved.items() if name.startswith(CURRENT))
