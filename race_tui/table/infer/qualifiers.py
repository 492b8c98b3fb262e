"""Columns of flags that say which values of a number column are bounds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.headings import words
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.meanings import SIGNS, flag_fixes, means_fix
from race_tui.table.notation.names import is_unknown
from race_tui.table.notation.phrases import NOT_DETECTED
from race_tui.table.options import find_column, find_joined_columns
from race_tui.table.table import Meaning

_FLAGS = {"<": rf"uj?|l[te]|left|{NOT_DETECTED}", ">": "g[te]|right", "": "==|eq|j|e|d|detected"}
"""Beside `SIGNS`, the flags that are known, by the sign that they put before a number."""
_CENSORED = re.compile(r"cens?|censor.*|nondetect|detect")
_PREFIXED_UNIT = re.compile(r"[kmunµμ]?(g|mol)/.")


def with_bounds(
    grid: Grid, statements: Iterable[str], means: Sequence[Meaning]
) -> tuple[Grid, list[str]]:
    """The grid with flagged values written as bounds, and the columns of flags and limits."""
    used = []
    for text in statements:
        name, others = find_joined_columns(text, grid.header, "qualifiers", grid.source)
        name = find_column(name, grid.header, "qualifiers", grid.source)
        if len(others) > 2 or name in others:
            raise InputError(f"{quoted(text)}: write COLUMN=FLAGS[,LIMITS]", field="qualifiers")
        bounds = _bounds(*(ColumnTexts(grid, each, means) for each in (name, *others)))
        rows = list(zip(*{**grid.columns, name: bounds}.values(), strict=True))
        grid = replace(grid, rows=rows, numeric=grid.numeric | {name})
        used += others
    return grid, used


def _bounds(values: ColumnTexts, flags: ColumnTexts, *limits: ColumnTexts) -> Iterator[str]:
    """A flagged blank takes its bound from `limits`."""
    signs = {text: _sign(flags, text) for text in flags.tally}
    if len(flags.counts) == 2 and any(signs.values()):
        signs = {text: sign or "" for text, sign in signs.items()}  # TRUE=< settles FALSE too.
    for flag, *own in zip(*(each.texts for each in (flags, values, *limits)), strict=True):
        sign, text = signs[flag], next((text for text in own if not is_unknown(text)), "")
        if sign is None and not (flags.meanings.stated(flag) and flags.notation(flag)):
            cause = f"it is not clear what {quoted(flag)} says about {values.name}"
            raise flags.refusal(flag, cause, flag_fixes(flags.name, flag))
        if sign and not text:
            stated = f"{values.name}={flags.name},LIMITS"
            fixes = [Fix("qualifiers", stated, "if a column has the limit", is_example=True)]
            fixes.append(means_fix(flags.name, flag, f"{sign}LIMIT", "if not", is_example=True))
            raise flags.refusal(flag, f"{values.name} is flagged, but with no limit", fixes)
        bound = type(text)(f"{sign}{text.lstrip('<>')}")
        yield flags.meanings.of_number(flag) if sign is None else bound if sign else own[0]


def _sign(flags: ColumnTexts, text: str) -> str | None:
    """`<`, `>` or nothing, for what a flag says of its value. None if the flag is not known."""
    meant = flags.meanings.of(text).strip("'")
    if meant in SIGNS or is_unknown(meant):
        return SIGNS.get(meant, "")
    return next((sign for sign in _FLAGS if re.fullmatch(_FLAGS[sign], meant.lower())), None)


def flag_questions(columns: Iterable[ColumnTexts], numbers: Sequence[str]) -> Iterator[InputError]:
    """About each column that may give the units or the signs of one of the `numbers`."""
    for flags in columns if numbers else ():
        is_named = any(map(_CENSORED.fullmatch, words(flags.name)))
        if not (is_named or flags.others) or len(flags.counts) > 20:
            continue
        place = f"{flags.grid.source}: the column {quoted(flags.name)} ({listed(flags.counts, 4)})"
        feature = Fix("categories", flags.name, "if it is a feature of its own")
        units = set(filter(_PREFIXED_UNIT.match, map(str.lower, flags.counts)))
        if len({unit.lstrip("kunµμm") for unit in units}) < len(units):
            yield InputError(f"{place} names different units; convert the numbers", fixes=[feature])
        others = [name for name in numbers if name != flags.name]
        stems = [name for name in others if set() < set(words(name)) < set(words(flags.name))]
        signs = [_sign(flags, text) for text in flags.counts]
        # Letters are also categories, such as ND for North Dakota. Flags leave other cells blank.
        is_flag_like = stems or "" in flags.tally or not SIGNS.keys().isdisjoint(flags.counts)
        # Among many numbers, a bare `censored` is a survival study's outcome.
        is_named &= bool(stems or 0 < len(others) < 3 or "detect" in flags.name.lower())
        if (is_named and len(signs) <= 3) or (is_flag_like and any(signs) and None not in signs):
            fixes = [Fix("qualifiers", f"{n}={flags.name}", "if it does") for n in stems or others]
            cause = "may say which values of a column are bounds"
            yield InputError(f"{place} {cause}", fixes=[*fixes[:5], feature])
