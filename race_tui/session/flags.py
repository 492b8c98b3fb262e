"""The fields of a race's description as command-line flags, for messages and shown commands."""

import shlex

_IRREGULAR = {
    "categories": "category",
    "costs": "cost",
    "numbers": "number",
    "penalties": "penalty",
    "qualifiers": "qualifier",
    "size": "pool-size",
}


def as_flag(field: str, value: str | bool | None = None) -> str:
    """`--pool-size 10` for the field `size`, quoted for a shell."""
    name = _IRREGULAR.get(field, field.replace("_", "-"))
    if isinstance(value, str):
        return f"--{name} {shlex.quote(value)}"
    return f"--no-{name}" if value is False else f"--{name}"
