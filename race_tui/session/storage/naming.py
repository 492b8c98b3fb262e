"""A session in one of the browsed folders goes by its name, so that commands stay short."""

import os
import shlex
from pathlib import Path

from race_tui.session.storage.paths import folders


def located(given: Path) -> Path:
    """A file of that very name comes first."""
    if given.parent != Path():
        return given
    named = (folder / f"{given}.jsonl" for folder in folders())
    return next(filter(os.path.lexists, (given, *named)), given)


def argument_for(path: Path) -> str:
    """What to type for this session, quoted for a shell."""
    return shlex.quote(path.stem if located(Path(path.stem)) == path else str(path))
