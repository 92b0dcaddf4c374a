"""Monsters, as dungeon crawls play them: in groups with a fixed value, which move and attack."""

from typing import Final

from turnsmith.rules import ATTACK, INFERRED, RULE, Allowance, Game, Option, Resource, Row, Table, Unit

FIXED_AP: Final[Option[int | None]] = Option(
    "fixed_ap",
    None,
    "Makes it and its copies a monster group, with this fixed value.",
    RULE,
    low=0,
    high=1000,
    kind="number",
)
MODIFIER: Final = Option("ap_modifier", 0, "Shifts a monster group's value.", INFERRED, low=-1000, high=1000)

_MOVE_OR_ATTACK: Final = Allowance(other=False)
_ATTACK_ONLY: Final = Allowance(move=False, other=False)


def has_fixed_ap(unit: Unit) -> bool:
    return FIXED_AP.key in unit.stats


def move_and_attack(table: Table, monster: Unit) -> None:
    """It may move, then it may attack, and it has no further actions."""
    action = table.act(monster, _MOVE_OR_ATTACK)
    if action is not None and action.kind != ATTACK:
        table.act(monster, _ATTACK_ONLY)


def group_of(monster: Unit) -> tuple[int, str, int]:
    """Copies of one entry are one group."""
    return monster.side.index, monster.copy_of, (monster.stat(FIXED_AP) or 0) + monster.stat(MODIFIER)


def value_of(game: Game, monster: Unit) -> int:
    value = (monster.stat(FIXED_AP) or 0) + monster.stat(MODIFIER)
    if "modifiers" in game.state:
        value += game.state["modifiers"].get(group_of(monster), 0)
    return value


def shift_value(table: Table, monster: Unit, shift: int) -> None:
    """Of its whole group, for the rest of the game."""
    modifiers: dict[tuple[int, str, int], int] = table.state.setdefault("modifiers", {})
    modifiers[group_of(monster)] = modifiers.get(group_of(monster), 0) + shift


def groups(game: Game) -> list[list[Unit]]:
    """The living monsters, group by group."""
    found: dict[tuple[int, str, int], list[Unit]] = {}
    for unit in game.units:
        if has_fixed_ap(unit):
            found.setdefault(group_of(unit), []).append(unit)
    return list(found.values())


def characters(game: Game) -> list[Unit]:
    return [unit for unit in game.units if not has_fixed_ap(unit)]


def group_rows(game: Game, group: list[Unit], points: Resource, under_way: bool) -> list[Row]:
    """A group shares a row, but for any that is hidden, delaying or on a value of its own."""
    together: dict[tuple[int, bool, bool], list[Unit]] = {}
    for unit in group:
        due = under_way and (unit.turns > 0 or unit is game.active)
        place = unit.has(points) if due else value_of(game, unit)
        together.setdefault((place, unit.hidden, unit.delayed), []).append(unit)
    rows: list[Row] = []
    for (value, _, delayed), units in together.items():
        state = "now" if game.active in units else "" if [unit for unit in units if unit.turns] else "done"
        shift = value - (units[0].stat(FIXED_AP) or 0)
        note = f"fixed {value - shift}" + (f", {shift:+d}" if shift else "")
        label = units[0].name if len(units) == 1 else f"{units[0].copy_of} ×{len(units)}"
        tags = ["monsters", "delaying"] if delayed else ["monsters"]
        rows.append(Row(units[0], note, value=value, state=state, tags=tags, label=label))
    return rows


def one_of_each_group(game: Game) -> list[Unit]:
    return [min(group, key=lambda unit: unit.hidden) for group in groups(game)]


def group_name(monster: Unit) -> str:
    return f"{monster.copy_of} ({monster.side.name})"
