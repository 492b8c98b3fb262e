"""An option is a dataclass field that carries its parser and its help:

    budget: int | None = option(None, "Budget", "N", "Stop after N answers.", whole())

An option whose default is a tuple or a dict is repeatable.
"""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from race_tui.options.parsers import OneOf, as_text, texts
from race_tui.support.errors import Fix, InputError

Text = str | bool
"""A value as a person types it, or the state of a switch."""
Given = tuple[tuple[str, Text], ...]
"""The options that a person has stated, by field. A repeatable one may recur."""


@dataclass(frozen=True)
class Option:
    """What the interfaces know of a field."""

    default: Any
    title: str
    """Its name on the screen."""
    metavar: str | None
    """None for a switch."""
    help: str
    parse: Callable[[Any], Any] | None = None
    """From typed text, or a Python value, to the field's checked value. Default: the text."""
    flag: str | None = None
    """Only if it differs from the field's name."""
    suggests: tuple[str, ...] = ()
    """The built-in names, where a program may register more."""
    negatable: bool = False
    """Whether a switch also has a no- form."""

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple | dict)

    @property
    def choices(self) -> tuple[str, ...]:
        return self.parse.names if isinstance(self.parse, OneOf) else self.suggests

    def value_of(self, given: Any, name: str) -> Any:
        parse = self.parse or (texts if self.repeats else None)
        if given is None and self.default in (None, (), {}):
            return copy(self.default)
        try:
            return parse(given) if parse else given
        except InputError as error:
            raise InputError(error.message, field=name, fixes=error.fixes) from None


def option(default: Any, *described: Any, **more: Any) -> Any:
    """A dataclass field with these arguments of `Option`."""
    metadata = {"option": Option(default, *described, **more)}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Options:
    """A group of options. Each value goes through its parser, whichever interface gave it."""

    heading: ClassVar[str]
    """Its section in the help and in the set-up."""

    def __post_init__(self) -> None:
        for name, option in declared(type(self)).items():
            object.__setattr__(self, name, option.value_of(getattr(self, name), name))

    @classmethod
    def of(cls, given: Iterable[tuple[str, Text]]) -> Self:
        """From those of the given options that belong to this group."""
        values: dict[str, Any] = {}
        for name, text in given:
            if option := declared(cls).get(name):
                value = option.value_of(text, name)
                values[name] = _joined(values[name], value, name) if name in values else value
        return cls(**values)

    def with_text(self, name: str, text: Text) -> Self:
        """With one more value of a repeatable option, or else with this one instead."""
        option, old = declared(type(self))[name], getattr(self, name)
        value = option.value_of(text, name)
        changes = {name: _joined(old, value, name) if option.repeats and old else value}
        return replace(self, **changes)

    def with_fix(self, fix: Fix) -> Self:
        return self.with_text(fix.field, fix.value)

    def as_texts(self) -> list[tuple[str, Text]]:
        """The options that are not at their default, as they would be typed."""
        stated: list[tuple[str, Text]] = []
        for name, option in declared(type(self)).items():
            if (value := getattr(self, name)) != option.default:
                stated += [(name, text) for text in as_text(value, option.parse)]
        return stated


def declared(group: type[Options]) -> Mapping[str, Option]:
    """A group's options by field. A field that is no `option` is for programs alone."""
    in_order = sorted(fields(group), key=lambda each: each.kw_only is True)
    return {each.name: each.metadata["option"] for each in in_order if each.metadata}


def _joined(old: Any, new: Any, name: str) -> Any:
    """Two values of one option, neither of which may be lost."""
    if isinstance(old, tuple):
        return (*old, *new)
    if isinstance(old, dict) and isinstance(new, dict):
        if twice := [key for key in new if key in old]:
            raise InputError(f"{twice[0]!r} is given twice", field=name)
        return old | new
    if old != new:
        first, second = as_text(old)[0], as_text(new)[0]
        raise InputError(f"{first} does not go with {second}; give one", field=name)
    return old
