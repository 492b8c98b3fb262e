"""Declared options as flags.

A command takes a whole group by naming it as a parameter's type, and receives an instance. With
`Annotated[Given, Takes(...)]` it receives the options as they were typed. An option of its own is
a parameter whose default is a `flag`.
"""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial, wraps
from typing import Annotated, Any, get_args, get_origin

import typer
from typer.core import TyperCommand

from race_tui.options.declaring import Given, Option, Options, Text, declared
from race_tui.options.groups import COMMON
from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError


class Takes:
    """The options of these groups, or else of the annotated one; perhaps only some of them."""

    def __init__(
        self, *groups: type[Options], only: tuple[str, ...] = (), without: tuple[str, ...] = ()
    ) -> None:
        self.groups, self.only, self.without = groups, only, without


def flag(default: Any, metavar: str | None, help: str, *parse: Any, **more: Any) -> Any:
    """An option that has no place on the screen, and so no title."""
    return Option(default, "", metavar, help, *parse, **more)


def add_commands(app: typer.Typer, *commands: Callable[..., None], **settings: Any) -> None:
    for command in commands:
        app.command(cls=_Command, **settings)(_spread(command))


def _spread(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer needs it, with each group replaced by its options."""
    parameters: list[inspect.Parameter] = []
    gathered: dict[str, tuple[Callable[[Given], Any], list[str]]] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        kind, takes = parameter.annotation, Takes()
        if get_origin(kind) is Annotated:
            kind, takes = get_args(kind)
        is_group = isinstance(kind, type) and issubclass(kind, Options)
        build: Callable[[Given], Any]
        if isinstance(own := parameter.default, Option):
            flags, build = {name: _flag(name, own, "Options")}, partial(_value, own, name)
        elif is_group or kind == Given:
            flags = {
                field: _flag(field, option, group.heading)
                for group in takes.groups or [kind]
                for field, option in declared(group).items()
                if field in (takes.only or [field]) and field not in takes.without
            }
            build = kind.of if is_group else tuple
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))
            continue
        gathered[name] = build, list(flags)
        parameters += flags.values()

    @wraps(command)
    def run(**values: Any) -> None:
        filled = {
            name: build(tuple(_typed({field: values.pop(field) for field in fields})))
            for name, (build, fields) in gathered.items()
        }
        command(**values, **filled)

    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _value(option: Option, name: str, given: Given) -> Any:
    texts = [text for _, text in given]
    if len(texts) > 1 and not option.repeats:
        raise InputError(f"{as_flag(name)} takes one value, and is given {len(texts)} times")
    return option.value_of(texts if option.repeats else [*texts, option.default][0], name)


def _typed(values: Mapping[str, list[str] | bool | None]) -> Iterator[tuple[str, Text]]:
    for field, value in values.items():
        texts: list[str] | list[bool] = [value] if isinstance(value, bool) else value or []
        yield from ((field, text) for text in texts)


def _flag(field: str, option: Option, heading: str) -> inspect.Parameter:
    """Typer only collects the texts. The declaration parses them."""
    spelled, sentences = as_flag(field), [option.help]
    if choices := [name if name[0].isalnum() else repr(name) for name in option.choices]:
        sentences.append(f"Choices: {', '.join(choices)}.")
    if option.default and field != "family":
        sentences.append(f"Default: {option.default}.")
    if option.repeats:
        sentences.append("Repeatable.")
    about = typer.Option(
        f"{spelled}/{as_flag(field, False)}" if option.negatable else spelled,
        metavar=option.metavar,
        help=" ".join(sentences),
        rich_help_panel=heading,
    )
    kind: Any = list[str] | None if option.metavar else bool | None
    return inspect.Parameter(
        field, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, about]
    )


class _Command(TyperCommand):
    """Refuses a switch beside its no- form. Its help is plain text, in sections."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        passed: list[Any] = self.make_parser(ctx).parse_args(list(args))[2]
        for each, times in Counter(passed).items():
            if times > 1 and each.secondary_opts:
                raise InputError(f"{each.opts[0]} takes one value, and is given {times} times")
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = []
        for argument in self.get_params(ctx):
            if argument.param_type_name == "argument":
                name = f"{argument.metavar}{'...' if argument.nargs < 0 else ''}"
                pieces.append(name if argument.required else f"[{name}]")
        return [*pieces, "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters: dict[Any, Any] = {each.name: each for each in self.get_params(ctx)}
        sections: dict[str, list[Any]] = {"Arguments": []}
        if parameters.keys() >= set(COMMON):
            sections["Most used"] = [parameters.pop(name) for name in COMMON]
        for each in parameters.values():
            is_argument = each.param_type_name == "argument"
            heading = "Arguments" if is_argument else getattr(each, "rich_help_panel", None)
            sections.setdefault(heading or "Options", []).append(each)
        for heading, members in sections.items():
            if members:
                with formatter.section(heading):
                    formatter.write_dl([_help_line(each, ctx) for each in members], col_max=26)


def _help_line(parameter: Any, ctx: Any) -> tuple[str, str]:
    is_argument = parameter.param_type_name == "argument"
    return parameter.metavar if is_argument else parameter.get_help_record(ctx)[0], parameter.help
