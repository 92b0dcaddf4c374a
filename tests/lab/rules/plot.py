"""A fixed story, so that every metric can be worked out by hand. The tests make attacks harmless."""

from turnsmith.rules import Event, Option, Resource, System

VICTOR = Option("victor", "Red", "Who is left standing in round 3.")
GRIT = Resource("grit")
SHOUT = Event("shout", "{who} shouts", counts="Shouts")


def play_round(table):
    a, b, x, y, z = table.roster
    turns = {1: [(a, 2), (b, 1), (x, 2)], 2: [(x, 1), (y, 2)], 3: [(b, 1), (y, 1), (a, 1)]}
    for unit, actions in turns[table.round]:
        table.activate(unit, actions)
    if table.round == 1:
        table.damage(z, 99)
    elif table.round == 2:
        table.damage(a, 3)
        table.regroup([y], "Scouts")
        table.gain(a, GRIT, 5, cap=3)
        table.spend(a, GRIT, 2)
        table.event(SHOUT, a, 7)
    else:
        for unit in (x, y) if table.rule(VICTOR) == "Red" else (a, b):
            table.damage(unit, 99)


SYSTEM = System("plot", play_round, options=[VICTOR], resources=[GRIT])
