"""Panels that several systems show."""

from turnsmith.parts.ordering import TOTALS
from turnsmith.rules import LIST, Actor, Game, Panel, Row, order_rows


def order_panel(game: Game, title: str = "Order", unit: str = "") -> Panel:
    """The order, with the total that gave each its place, where there is one."""
    totals: dict[Actor, int] = game.state.get(TOTALS, {})
    rows = order_rows(game)
    for row in rows:
        if row.who is not None:
            row.value = totals.get(row.who)
    return Panel(LIST, title, rows, unit)


def to_act_panel(game: Game) -> Panel:
    """The unit that is acting, and those with a turn left."""
    rows: list[Row] = []
    for unit in game.units:
        if unit.turns or unit is game.active:
            note = f"{unit.turns} turns left" if unit.turns > 1 else ""
            tags = ["delaying"] if unit.delayed else []
            rows.append(Row(unit, note, state="now" if unit is game.active else "", tags=tags))
    return Panel(LIST, "Yet to act", rows)


def order_and_to_act(game: Game) -> list[Panel]:
    return [order_panel(game), to_act_panel(game)]
