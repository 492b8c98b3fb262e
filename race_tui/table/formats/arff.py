"""Weka's ARFF format, dense or sparse."""

import io
import re
from dataclasses import replace

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import quoted
from race_tui.table import limits
from race_tui.table.formats.grid import Grid, Record, make_grid
from race_tui.table.options import ReadOptions

_RELATION = re.compile(r"(?<![^\r\n])[ \t]*@relation\b(?=[^@]*@attribute)", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,{{])({_QUOTED})|%.*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_TYPE = re.compile(r"\{.*\}|(?:(numeric|real|integer)|string|date)\b.*", re.IGNORECASE)
_VALUE = re.compile(rf" *({_QUOTED}|[^,\t]*) *[,\t]\s*")
_SPACED_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_SPARSE_VALUE = re.compile(rf"([0-9]{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_WEIGHT = re.compile(r"(?<=\S)[\s,]+\{\s*([0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?)\.?\s*\}\Z")
_WEIGHTS = "instance weights"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(text: str) -> bool:
    head = text[:1_000_000]
    return "@" in head and _RELATION.search(head) is not None


def read_arff(text: str, options: ReadOptions, source: str) -> Grid:
    """Whatever stands above `@relation` is a description."""
    limits.require_within(text.count("\n") - limits.MAX_COLUMNS, limits.MAX_ROWS, "rows", source)
    lines = [
        (number, bare)
        for number, line in enumerate(io.StringIO(text, newline=None), 1)
        if (bare := (_QUOTED_OR_COMMENT.sub(r"\1", line) if "%" in line else line).strip())
    ]
    names: list[str] = []
    declared: dict[str, tuple[str, ...]] = {}
    numeric = set()
    relation, start = None, len(lines)
    for at, (number, line) in enumerate(lines):
        keyword, place = line.split()[0].lower(), f"{source}, line {number}"
        if keyword == "@data":
            start = at + 1
            break
        if keyword == "@relation":
            relation = _unquoted(line[len(keyword) :])
        elif attribute := _ATTRIBUTE.fullmatch(line):
            names.append(_unquoted(attribute[1]))
            kind = _TYPE.fullmatch(attribute[2])
            if kind is None:
                raise InputError(f"{place}: the type {quoted(attribute[2])} cannot be read")
            if kind[1]:
                numeric.add(names[-1])
            elif attribute[2].startswith("{"):
                declared[names[-1]] = tuple(_values(attribute[2][1:-1]) or [""])
        elif relation is not None and not keyword.startswith(("@input", "@output")):  # As in KEEL.
            raise InputError(f"{place}: expected @attribute NAME TYPE or @data")
    limits.require_shape(len(lines) - start, len(names), source)
    # A sparse row leaves out zeros, and the first value of a nominal attribute counts as zero.
    zeros = [declared.get(name, "0")[0] for name in names]
    records, weights = [], []
    for number, line in lines[start:]:
        weight = _WEIGHT.search(line[-80:]) if line.endswith("}") else None
        weights.append(weight[1] if weight else "1")
        if weight:
            line = line.removesuffix(weight[0])
        if line.startswith("{"):
            records.append(Record(number, _sparse(line, zeros, f"{source}, line {number}")))
        else:
            records.append(Record(number, _values(line)))
    if options.labelled and len(set(map(float, weights))) > 1:
        if not any(_WEIGHTS in text.split(",") for text in options.ignore):
            fix = Fix("ignore", _WEIGHTS, "to count each row once, as a race does")
            raise InputError(f"{source}: the rows have unequal instance weights", fixes=[fix])
        names.append(_WEIGHTS)
        for record, text in zip(records, weights, strict=True):
            record.cells.append(text)
    grid = make_grid(source, names, records, options.skip_rows)
    return replace(grid, declared=declared, numeric=frozenset(numeric), relation=relation or "")


def _values(line: str) -> list[str]:
    """Separated by commas or tabs, or else by spaces."""
    if "," in line and not re.search("['\"\t]", line):
        return [value.strip() for value in line.split(",")]
    values = [_unquoted(value[1]) for value in _VALUE.finditer(f"{line},")]
    return values if len(values) > 1 else list(map(_unquoted, _SPACED_VALUE.findall(line)))


def _sparse(line: str, zeros: list[str], place: str) -> list[str]:
    cells = zeros.copy()
    for value in _SPARSE_VALUE.finditer(line):
        if int(value[1]) >= len(cells):
            raise InputError(f"{place}: there is no attribute number {value[1]}")
        cells[int(value[1])] = _unquoted(value[2])
    return cells


def _unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text[1:-1]).strip()
    return text
