"""Finished jobs, kept as plain data under a digest of everything that determines them.

`joblib.Memory` would keep them as pickles, and reading a pickle can run code.
"""

import hashlib
import time
from contextlib import suppress
from fractions import Fraction
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from platformdirs import user_cache_path

from race_tui.support.errors import SaveError
from race_tui.support.files import write_bytes

Result = TypeVar("Result")

_KEPT_SECONDS = 30 * 24 * 3600


def checkpoint_folder() -> Path:
    return user_cache_path("race-tui") / "experiments"


@cache
def source_digest() -> str:
    """Changes with this package's source and with the libraries that do its arithmetic."""
    package = Path(__file__).parent.parent
    sources = {
        path.relative_to(package).as_posix(): path.read_text(encoding="utf-8")
        for path in package.rglob("*.py")
    }
    return fingerprint((sources, version("numpy"), version("scikit-learn")))


def fingerprint(value: object) -> str:
    """A digest of the content of dataclasses, arrays, containers, text and numbers."""
    content = msgspec.msgpack.encode(value, enc_hook=_content, order="deterministic")
    return hashlib.sha256(content).hexdigest()


def _content(value: object) -> object:
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, np.generic | Fraction | str):
        return repr(value)
    # A path is refused too: its name says nothing about what the file holds.
    raise TypeError(f"a job cannot hold a {type(value).__name__}")


def encode(result: object) -> bytes:
    # MessagePack, unlike JSON, keeps infinities and NaN.
    return msgspec.msgpack.encode(result, enc_hook=_plain)


def decode(data: bytes, result_type: type[Result]) -> Result:
    return msgspec.msgpack.decode(data, type=result_type)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a result cannot hold a {type(value).__name__}")


def load(path: Path, result_type: type[Result]) -> Result | None:
    """The result kept at `path`, or None if there is none or it is damaged."""
    try:
        return decode(path.read_bytes(), result_type)
    except (OSError, msgspec.DecodeError):
        return None


def store(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(f"cannot keep finished work in {path.parent}: {error.strerror}") from error
    write_bytes(path, data, overwrite=True)


def prune() -> None:
    """Remove the checkpoints that are over a month old."""
    for path in checkpoint_folder().glob("*.msgpack"):
        # Another run may be pruning too.
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()
