"""Midnight Dark with one piece of bad luck forced on the first side, to measure what that luck costs."""

from turnsmith.parts.command_tree import RANK
from turnsmith.rules import HOUSE, Clause, Option
from turnsmith.systems.midnight_dark import SYSTEM as MIDNIGHT_DARK

SETBACK = Option("setback", "none", "What befalls the first side.", choices={
    "none": "nothing",
    "empty-turn": "none of its elements acts",
    "element": "it loses an element with no rank",
    "platoon": "it loses a platoon CHQ",
    "company": "it loses a company CHQ",
})  # fmt: skip
WHEN = Option("setback_turn", 2, "The turn at whose start it comes.", low=1, high=100)


def setback(table):
    return table.rule(SETBACK) if table.round == table.rule(WHEN) else "none"


def play_round(table):
    lost = [unit for unit in table.sides[0].units if (unit.stat(RANK) or "element") == setback(table)]
    if lost:
        table.remove(lost[0])
    MIDNIGHT_DARK.play_round(table)


def activation(table, unit):
    if unit.side is not table.sides[0] or setback(table) != "empty-turn":
        MIDNIGHT_DARK.activation(table, unit)


CLAUSE = Clause(HOUSE, "At the start of turn {setback_turn}, the first side suffers this setback: {setback}.")
SYSTEM = MIDNIGHT_DARK.variant(
    "setback",
    play_round=play_round,
    activation=activation,
    options=[*MIDNIGHT_DARK.options, SETBACK, WHEN],
    clauses=[*MIDNIGHT_DARK.clauses, CLAUSE],
)
