"""Pig: roll for points as long as you dare. A 1 loses the turn's total; holding banks it."""

from turnsmith.rules import Ask, Event, Option, Resource, Side, System, Table, d6

GOAL = Option("goal", 100, "Points that win the game.", low=1)
POINTS = Resource("points")
PUSH = Ask("push", "{who} has {about} at stake. Roll or hold?")
BUST = Event("bust", "{who} loses {n}", counts="Points lost to a 1")


def play_round(table: Table) -> None:
    for side in table.sides:
        table.then(turn, side, 0)


def turn(table: Table, side: Side, total: int) -> None:
    if table.choose(side, PUSH, ("roll", "hold"), total) == "hold":
        table.gain(side, POINTS, total)
    elif (face := table.roll(side, d6)) == 1:
        table.event(BUST, side, total)
    elif side.has(POINTS) + total + face >= table.rule(GOAL):
        table.end(side)
    else:
        table.then(turn, side, total + face)


def hold_at_20(game, side, options):
    return "hold" if game.about >= 20 else "roll"


SYSTEM = System("pig", play_round, arena="none", options=[GOAL], resources=[POINTS], bots={"tactician": hold_at_20})
