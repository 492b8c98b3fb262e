"""A dictionary that keeps only its latest entries."""

from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def keep_recent(entries: dict[_Key, _Value], key: _Key, value: _Value, most: int) -> None:
    """Store a value as the latest. If there are then more than `most`, drop the oldest."""
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > most:
        del entries[next(iter(entries))]
