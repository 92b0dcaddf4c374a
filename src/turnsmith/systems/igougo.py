"""I go, you go: each side takes a whole turn, in an order settled once."""

from typing import Final

from turnsmith.parts.boards import order_and_to_act
from turnsmith.parts.ordering import dice_off_sides, has_order
from turnsmith.parts.turns import USUAL_ACTIONS, activate_all
from turnsmith.rules import COMMON, Clause, Event, System, Table

TURN_BEGINS: Final = Event("side-turn", "{who} takes its turn")


def play_round(table: Table) -> None:
    if has_order(table):
        table.repeat_order()
    else:
        dice_off_sides(table)
    table.then(side_turn)


def side_turn(table: Table) -> None:
    side = table.next_up()
    if side is not None:
        table.event(TURN_BEGINS, side)
        activate_all(table, side)
        table.then(side_turn)


SYSTEM: Final = System(
    "igougo",
    play_round,
    title="I Go, You Go",
    summary="One dice-off, then each side takes whole turns in that order.",
    source="The common form, as in Warhammer 40,000",
    aliases=["igoyougo", "i-go-you-go"],
    clauses=[
        Clause(COMMON, "The sides dice off once, at the start, and keep that order all game."),
        Clause(COMMON, "On its turn a side activates all its units, in any order. Each takes {actions} actions."),
    ],
    options=[USUAL_ACTIONS],
    panels=order_and_to_act,
)
