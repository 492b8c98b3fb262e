"""Finished jobs, kept as plain data under a digest of everything that determines them.

`joblib.Memory` would keep them as pickles, and reading a pickle can run code.
"""

import hashlib
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

Result = TypeVar("Result")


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
