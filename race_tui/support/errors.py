"""The errors that users are meant to read.

The core never spells a command-line flag. An error names the field at fault and the settings that
would settle it; commands print those as flags, and the set-up screen offers them as choices.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Self

Spelling = Callable[[str, str | bool | None], str]
"""Spells a field and its value, if any, for one interface, such as a flag or a keyword."""


@dataclass(frozen=True)
class Fix:
    """A setting that would settle an error, such as `Fix("decimal", ",", "if 1,5 is 1.5")`."""

    field: str
    """A field of `ReadOptions`, `Recipe`, `Blurring`, `Settings` or the race's description."""
    value: str | bool = True
    """As a person would type it. For a field that holds several values, one more of them."""
    when: str = ""
    """When to choose it, or what it does."""
    is_example: bool = False
    """Whether the person has to edit the value first, as in `lead:ND=<LIMIT`."""

    def text(self, spell: Spelling) -> str:
        """An indented line, to stand below the message that it belongs to."""
        return f"  {spell(self.field, self.value)}  {self.when}".rstrip()


def as_keyword(field: str, value: str | bool | None) -> str:
    return field if value is None else f"{field}={value!r}"


class InputError(ValueError):
    """The input or the call is at fault. The message names the place and the cause."""

    def __init__(self, message: str, *, field: str | None = None, fixes: Sequence[Fix] = ()):
        super().__init__(message)
        self.message, self.field, self.fixes = message, field, tuple(fixes)

    @property
    def questions(self) -> tuple["InputError", ...]:
        """Each separate fault, with its own fixes."""
        return (self,)

    def at(self, place: str) -> Self:
        """The same error, with the place where it arose in front."""
        moved = copy(self)
        moved.message = f"{place}: {self.message}"
        moved.args = (moved.message,)
        return moved

    def text(self, spell: Spelling) -> str:
        first = self.message if self.field is None else f"{spell(self.field, None)}: {self.message}"
        return "\n".join([first, *(fix.text(spell) for fix in self.fixes)])

    def __str__(self) -> str:
        return self.text(as_keyword)


class OpenQuestionsError(InputError):
    """Several faults at once. `message` has a line for each, and `fixes` holds all of theirs."""

    def __init__(self, questions: Sequence[InputError]):
        fixes = dict.fromkeys(fix for question in questions for fix in question.fixes)
        super().__init__("\n".join(question.message for question in questions), fixes=list(fixes))
        self._questions = tuple(questions)

    @property
    def questions(self) -> tuple[InputError, ...]:
        return self._questions

    def at(self, place: str) -> Self:
        return type(self)([question.at(place) for question in self.questions])

    def text(self, spell: Spelling) -> str:
        texts = [question.text(spell) for question in self.questions]
        return "\n".join([f"{len(texts):,} things to settle", *texts])


class Questions(list[InputError]):
    """Collects the faults of some input, so that one refusal lists them all."""

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Keep an `InputError` from the block, and go on after it."""
        try:
            yield
        except InputError as error:
            self.extend(error.questions)

    def refuse(self) -> None:
        """Raise, if there is any."""
        distinct = list({question.message: question for question in self}.values())
        if distinct:
            raise distinct[0] if len(distinct) == 1 else OpenQuestionsError(distinct)


class SaveError(OSError):
    """Something could not be written to disk, and so does not count as done."""

    def __str__(self) -> str:
        return f"not saved: {self.args[0]}"
