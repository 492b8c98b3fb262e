"""How long work reports its progress without knowing who is watching."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the parts finished and the parts in all."""


def unwatched(task: str, done: int, total: int) -> None:
    """The progress callback for work that nobody watches."""
