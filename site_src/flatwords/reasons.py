"""Turning the reasons that results hold, as codes with values, into sentences."""

from typing import Any

from flatwords.formatting import significant
from flatwords.messages import message
from flatwords.records import REASON, Reason


def explain(why: Reason | str) -> str:
    """Return the sentence for a layout's `failure`, or for an entry of `unscored`."""
    if isinstance(why, str):
        return why
    values = {name: value if name == "count" else _written(value) for name, value in why.items()}
    return message(f"reason.{why[REASON]}", **values)


def explained(table: dict[str, Any]) -> Any:
    """An `object_hook` for JSON that puts a sentence in the place of each reason."""
    return explain(table) if REASON in table else table


def _written(value: str | float) -> str:
    return value if isinstance(value, str) else significant(value, 10, grouped=True)
