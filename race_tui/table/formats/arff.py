"""Weka's ARFF format, dense or sparse, to rows of cells."""

import io
import re

from race_tui.support.errors import InputError
from race_tui.table import limits
from race_tui.table.formats.delimited import Record

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf" *({_QUOTED}|[^,\t%]*) *(,\s*|\t\s*|%.*|\Z)")
_SPARSE_VALUE = re.compile(rf"([0-9]{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(text: str) -> bool:
    lines = (line.strip() for line in io.StringIO(text[:1_000_000], newline=None))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def read_arff(text: str, source: str) -> tuple[list[str], list[Record], frozenset[str]]:
    """The column names, the rows, and the names of the nominal columns."""
    limits.require_within(text.count("\n") - limits.MAX_COLUMNS, limits.MAX_ROWS, "rows", source)
    names: list[str] = []
    defaults: list[str] = []
    records: list[Record] = []
    nominal = set()
    in_data = False
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        line, place = line.strip(), f"{source}, line {number}"
        if not line or line.startswith("%"):
            continue
        limits.require_shape(len(records) + 1, len(names), source)
        if in_data:
            cells = _sparse(line, defaults, place) if line[0] == "{" else _values(line, place)
            records.append(Record(number, cells))
        elif attribute := _ATTRIBUTE.fullmatch(line):
            names.append(_unquoted(attribute[1]))
            defaults.append("0")
            if attribute[2].startswith("{"):
                nominal.add(names[-1])
                defaults[-1] = _values(attribute[2][1:].rpartition("}")[0], place)[0]
        elif line.lower().startswith("@data"):
            in_data = True
        elif not line.lower().startswith(("@relation", "@input", "@output")):
            raise InputError(f"{place}: expected @attribute NAME TYPE or @data")
    return names, records, frozenset(nominal)


def _values(line: str, place: str) -> list[str]:
    values = []
    for value in _VALUE.finditer(line):
        values.append(_unquoted(value[1]))
        limits.require_within(len(values), limits.MAX_COLUMNS, "columns", place)
        if value[2][:1] in ("", "%"):
            break
    return values


def _sparse(line: str, defaults: list[str], place: str) -> list[str]:
    cells = defaults.copy()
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
