"""The first listed wins on a 6, and then the second on `needs` or more. It is quick, and its odds are known."""

from turnsmith.rules import Event, Option, System, d6

NEEDS = Option("needs", 5, "What the second side must roll.", low=1, high=7)
SPARE = Option("spare", 0, "Does nothing.", low=0, high=100)
CRASH = Option("crash", 0, "The round in which the rule divides by zero.", low=0)
NOISY = Option("noisy", False, "Prints each round.")
LATE = Event("late", counts="Tenth rounds")


def play_round(table):
    if table.round == table.rule(CRASH):
        table.end(table.sides[1 // 0])
    if table.rule(NOISY):
        print("a round")
    if table.round == 10:
        table.event(LATE, None, 1)
    first, second = table.sides
    if table.roll(first, d6) == 6:
        table.end(first)
    elif table.roll(second, d6) >= table.rule(NEEDS):
        table.end(second)


SYSTEM = System("race", play_round, arena="none", sides=(2, 2), options=[NEEDS, SPARE, CRASH, NOISY])
