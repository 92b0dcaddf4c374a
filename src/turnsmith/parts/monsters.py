"""Monsters, as dungeon crawls play them, and the weight that heroes carry."""

from typing import Final

from turnsmith.rules import ATTACK, RULE, Allowance, Option, Resource, Table, Unit

FIXED_AP: Final[Option[int | None]] = Option(
    "fixed_ap",
    None,
    "Makes it and its copies a monster group, with this fixed value.",
    RULE,
    low=0,
    high=1000,
    kind="number",
)
LOAD: Final = Resource("load", "load", "The weight that a character carries.")

_MOVE_OR_ATTACK: Final = Allowance(other=False)
_ATTACK_ONLY: Final = Allowance(move=False, other=False)


def has_fixed_ap(unit: Unit) -> bool:
    return FIXED_AP.key in unit.stats


def move_and_attack(table: Table, monster: Unit) -> None:
    """It may move, then it may attack, and it has no further actions."""
    action = table.act(monster, _MOVE_OR_ATTACK)
    if action is not None and action.kind != ATTACK:
        table.act(monster, _ATTACK_ONLY)
