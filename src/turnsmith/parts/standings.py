"""One designer's number is only a stand-in where another system or arena borrows it."""

from collections.abc import Sequence
from typing import Any

from turnsmith.rules import HOUSE, Option


def borrowed(options: Sequence[Option[Any]]) -> list[Option[Any]]:
    """The same options, shown as house rules. A game looks a value up by key, so either copy reads it."""
    return [
        Option(o.key, o.default, o.help, HOUSE, low=o.low, high=o.high, choices=o.choices, kind=o.kind, read=o.read)
        for o in options
    ]
