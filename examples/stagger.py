"""Stagger: everyone rolls each round, but a wounded unit is slower unless it grits its teeth."""

from turnsmith.parts.turns import whole_turns
from turnsmith.rules import HOUSE, Ask, Clause, Event, Option, Resource, System, d10

PENALTY = Option("penalty", 2, "What each lost Hit Point takes off the roll.", low=0, high=10)
GRIT = Resource("grit")
PUSH = Ask("push", "Does {who} spend its grit to ignore its wounds?")
STAGGERS = Event("stagger", "{who} staggers, at -{n}", counts="Initiative lost to wounds")


def play_round(table):
    rolls = {unit: d10.plus(-slowness(table, unit)) for unit in table.units}
    table.set_order(table.roll_for_order(rolls))
    table.then(whole_turns)


def slowness(table, unit):
    lost = table.rule(PENALTY) * (unit.max_hp - unit.hp)
    if lost and table.choose(unit, PUSH, lambda: [False, True] if unit.has(GRIT) else [False]):
        table.spend(unit, GRIT)
        return 0
    if lost and unit.alive:
        table.event(STAGGERS, unit, lost)
    return lost


def join(table, unit):
    table.put(unit, GRIT, 1)


RULES = [Clause(HOUSE, "Each unit rolls d10, less {penalty} a wound. Once a game it may ignore its wounds.")]
SYSTEM = System("stagger", play_round, options=[PENALTY], resources=[GRIT], join=join, clauses=RULES)
