"""Panels for forces that hold tokens: each element's tokens and fatigue, as a list or a command tree."""

from turnsmith.parts.command_bonuses import REROLLS, bought
from turnsmith.parts.command_tokens import FATIGUE, TOKENS, is_exhausted
from turnsmith.parts.command_tree import RANKS, Tree
from turnsmith.parts.grouping import counted
from turnsmith.rules import LIST, TREE, Game, Panel, Row, Side, Unit, order_rows


def element_row(game: Game, unit: Unit, depth: int = 0, note: str = "") -> Row:
    tags = [f"fatigue {unit.has(FATIGUE)}"] if unit.has(FATIGUE) else []
    if is_exhausted(game, unit):
        tags.append("exhausted")
    if unit.delayed:
        tags.append("delaying")
    spent = not unit.turns and game.current is not None
    state = "now" if unit is game.active else "done" if spent else ""
    return Row(unit, note, value=unit.turns, depth=depth, state=state, tags=tags)


def sides_panel(game: Game) -> Panel:
    """The sides in the order of the dice-off, or as listed until it is rolled."""
    rows = order_rows(game) if game.current is not None else [Row(side) for side in game.living_sides()]
    for row in rows:
        side = row.who
        if isinstance(side, Side):
            # Tokens on hidden elements would give them away.
            row.value = sum([unit.turns for unit in side.units if not unit.hidden])
            row.note = f"{side.has(TOKENS)} in the pool" if side.has(TOKENS) else ""
            names = bought(game, side)
            row.tags = [
                name if names.count(name) == 1 else f"{name} x{names.count(name)}" for name in sorted(set(names))
            ]
            if side.has(REROLLS):
                row.tags.append(counted(side.has(REROLLS), "re-roll") + " left")
    return Panel(LIST, "Forces", rows, "tokens")


def force_panels(game: Game) -> list[Panel]:
    forces = [
        Panel(LIST, side.name, [element_row(game, unit) for unit in side.units], "tokens")
        for side in game.living_sides()
    ]
    return [sides_panel(game), *forces]


def tree_panel(game: Game, tree: Tree, side: Side, notes: dict[Unit, str]) -> Panel:
    rows: list[Row] = []
    waiting = [(unit, 0) for unit in reversed(side.units) if unit not in tree.superior]
    while waiting:
        unit, depth = waiting.pop()
        rows.append(element_row(game, unit, depth, notes.get(unit, "")))
        if unit in tree.rank:
            rows[-1].tags.insert(0, RANKS[tree.rank[unit]])
            # An indent under a hidden CHQ would give it away.
            below = depth if unit.hidden else depth + 1
            plain = [(led, below) for led in tree.led[unit] if led not in tree.rank]
            waiting += reversed(plain + [(led, below) for led in tree.sub_chqs(unit)])
    return Panel(TREE, f"{side.name} command", rows, "tokens")
