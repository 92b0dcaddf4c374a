"""Alternating activation: the sides take turns, one unit at a time."""

from typing import Final

from turnsmith.parts.boards import order_and_to_act
from turnsmith.parts.ordering import dice_off_sides
from turnsmith.parts.turns import USUAL_ACTIONS, going_round, with_turns_left
from turnsmith.rules import COMMON, Actor, Ask, Clause, Event, Game, Option, Resource, System, Table, Unit

PASS: Final = Resource("passes", "passes", "Turns that a smaller side may let go by this round", one="pass")
PASSES: Final = Option("passes", False, "A side gets a pass for each unit that it has fewer than the largest.", COMMON)

UNIT_OR_PASS: Final = Ask(
    "unit-or-pass", "Who activates next for {who}?", lambda unit: "Nobody: use a pass" if unit is None else unit.name
)
PASSED: Final = Event("pass", "{who} passes", counts="passes used")


def play_round(table: Table) -> None:
    dice_off_sides(table)
    if table.rule(PASSES):
        largest = max([len(side.units) for side in table.sides])
        for side in table.sides:
            table.waste(side, PASS)
            table.gain(side, PASS, largest - len(side.units))
    table.then(turn)


def turn(table: Table) -> None:
    side = going_round(table)
    if side is None:
        return
    unit = unit_or_pass(table, side) if may_pass(table, side) else table.next_unit(side)
    if unit is not None:
        table.activate(unit)
    table.then(turn)


def may_pass(game: Game, side: Actor) -> bool:
    """Only while there is somebody to wait for."""
    return side.has(PASS) > 0 and len(with_turns_left(game.sides)) > 1


def unit_or_pass(table: Table, side: Actor) -> Unit | None:
    def options() -> list[Unit | None]:
        ready: list[Unit | None] = list(side.ready())
        return [*ready, None] if may_pass(table, side) or not ready else ready

    unit = table.choose(side, UNIT_OR_PASS, options)
    if unit is None and side.ready_count and side.has(PASS):
        table.event(PASSED, side, 1)
        table.spend(side, PASS)
    return unit


SYSTEM: Final = System(
    "alternating",
    play_round,
    title="Alternating Activation",
    summary="A dice-off each round, then the sides activate one unit in turn.",
    source="The common form",
    clauses=[
        Clause(COMMON, "The sides dice off at the start of each round."),
        Clause(COMMON, "In that order, round and round, each activates one unit that has not acted. It takes "
               "{actions} actions."),
        Clause(COMMON, "A side with no unit left to activate is skipped."),
        Clause(COMMON, "With the passes option, a side starts each round with a pass for each unit that it has fewer "
               "than the largest side, and may use one in place of an activation."),
    ],
    options=[USUAL_ACTIONS, PASSES],
    resources=[PASS],
    panels=order_and_to_act,
    tactics="alternating",
)  # fmt: skip
