"""Options in groups, which a command takes whole.

A group is a frozen dataclass whose fields are options. A command names it as the type of one
parameter, and receives an instance. Each flag is spelled from its field's name, by the same rule
that spells the fields in the core's errors.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import wraps
from typing import Annotated, Any, ClassVar, get_args, get_origin

import typer
from typer.core import TyperCommand

from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError


@dataclass(frozen=True)
class Help:
    """Marks a field of a group as an option."""

    metavar: str | None
    text: str
    negatable: bool = False
    """Whether it also has a `--no-` form."""
    minimum: int | None = None


class Only:
    """Takes part of a group, as in `Annotated[TableOptions, Only("id", "sheet")]`."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def takes(self, name: str) -> bool:
        return name in self.names


class Without(Only):
    """Takes all of a group but these fields."""

    def takes(self, name: str) -> bool:
        return name not in self.names


@dataclass(frozen=True)
class OptionGroup:
    """A field is None unless its option was passed, so defaults are written once, in the core."""

    heading: ClassVar[str]
    """Its section in --help."""

    def given(self, *names: str) -> dict[str, Any]:
        """The options that were passed, of these or of all. Repeated ones come as tuples."""
        values = {name: getattr(self, name) for name in names or [f.name for f in fields(self)]}
        return {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in values.items()
            if value is not None
        }

    def refuse_beside(self, name: str, *others: str) -> None:
        if self.given(name) and (clashing := list(self.given(*others))):
            raise InputError(f"{as_flag(clashing[0])} does not go with {as_flag(name)}")

    def refuse_without(self, name: str, *others: str) -> None:
        if not self.given(name) and (lone := list(self.given(*others))):
            raise InputError(f"{as_flag(lone[0])} needs {as_flag(name)}")


def add_commands(app: typer.Typer, *commands: Callable[..., None], **settings: Any) -> None:
    for command in commands:
        app.command(cls=_SectionedCommand, **settings)(_spread(command))


def _spread(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer needs it, with each group replaced by its options."""
    parameters: list[inspect.Parameter] = []
    groups: dict[str, tuple[type[OptionGroup], list[str]]] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        kind, part = parameter.annotation, Without()
        if get_origin(kind) is Annotated:
            kind, part = get_args(kind)
        if isinstance(kind, type) and issubclass(kind, OptionGroup):
            options = [option for option in _options(kind) if part.takes(option.name)]
            groups[name] = kind, [option.name for option in options]
            parameters += options
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))

    @wraps(command)
    def run(**values: Any) -> None:
        filled = {
            name: group(**{member: values.pop(member) for member in members})
            for name, (group, members) in groups.items()
        }
        command(**values, **filled)

    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _options(group: type[OptionGroup]) -> Iterator[inspect.Parameter]:
    for field in fields(group):
        kind, about = get_args(field.type)
        flag = as_flag(field.name)
        option = typer.Option(
            f"{flag}/{as_flag(field.name, False)}" if about.negatable else flag,
            metavar=about.metavar,
            help=about.text,
            min=about.minimum,
            rich_help_panel=group.heading,
        )
        yield inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=Annotated[kind, option],
        )


class _SectionedCommand(TyperCommand):
    """Plain-text help with a section for each group, and without Python's names for types."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = []
        for argument in self.get_params(ctx):
            if argument.param_type_name == "argument":
                name = f"{argument.metavar}{'...' if argument.nargs < 0 else ''}"
                pieces.append(name if argument.required else f"[{name}]")
        return [*pieces, "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        parameters: list[Any] = self.get_params(ctx)
        for each in parameters:
            if each.param_type_name == "argument":
                sections["Arguments"].append((each.metavar, each.help))
                continue
            name, text = each.get_help_record(ctx)[0], each.help
            if each.default is not None and not each.is_flag:
                text += f" Default: {each.default}."
            heading = getattr(each, "rich_help_panel", None) or "Options"
            sections.setdefault(heading, []).append((name, text))
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records, col_max=26)
