"""Checks on a file that is yet to be written, to be made before the long work."""

import os
from pathlib import Path

from race_tui.errors import InputError

TABLE_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz")


def require_new(path: Path, endings: tuple[str, ...] = TABLE_ENDINGS) -> None:
    if not path.name.lower().endswith(endings):
        raise InputError(f"{path}: choose a name that ends in {', '.join(endings)}")
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; choose another name")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: the folder {path.parent} cannot be written to")
