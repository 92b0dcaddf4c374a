"""Popcorn initiative: whoever acts picks who is next."""

from typing import Final

from turnsmith.parts.boards import to_act_panel
from turnsmith.parts.picking import PICK_SELF, pick_next
from turnsmith.parts.stats import TURNS
from turnsmith.parts.turns import USUAL_ACTIONS, deal_turns
from turnsmith.rules import COMMON, HOUSE, Clause, Game, Panel, System, Table, Unit


def play_round(table: Table) -> None:
    deal_turns(table)
    table.then(turn, True)


def turn(table: Table, opening: bool) -> None:
    picked = pick_next(table, "unit", opening)
    if picked is not None:
        table.activate(picked.units[0])
        table.then(turn, False)


def join(table: Table, unit: Unit) -> None:
    if unit.turns:
        table.give_turns(unit, unit.stat(TURNS))


def panels(game: Game) -> list[Panel]:
    return [to_act_panel(game)]


SYSTEM: Final = System(
    "popcorn",
    play_round,
    title="Popcorn Initiative",
    summary="Whoever acts picks who is next.",
    source="The common form, as in Marvel Heroic Roleplaying",
    clauses=[
        Clause(COMMON, "A unit takes {actions} actions, then picks who is next among those yet to act, friend or foe."),
        Clause(COMMON, "The last to act picks who opens the next round: themselves too, unless pick_self is off."),
        Clause(COMMON, "A unit with the turns key has that many turns a round."),
        Clause(HOUSE, "The side that wins a dice-off picks who opens the fight. A fallen unit's side picks for it."),
    ],
    options=[USUAL_ACTIONS, PICK_SELF],
    unit_keys=[TURNS],
    join=join,
    panels=panels,
    tactics="popcorn",
)
