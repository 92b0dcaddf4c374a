"""Popcorn at the moment of its gamble: one hero has acted, and picks the other hero or the Ogre to go next.

If the hero goes early and the Ogre lives, the Ogre ends the round and may open the next. Every number is our own.
"""

from turnsmith.parts.picking import LAST
from turnsmith.rules import HOUSE, Clause, Option
from turnsmith.systems.popcorn import SYSTEM as POPCORN
from turnsmith.systems.popcorn import turn

STARTER = """\
arena = "tabletop"
rules = { actions = 1, heal = 0, damage = 1 }

[[sides]]
name = "Heroes"
units = [{ name = "Hero", count = 2, hp = 2 }]

[[sides]]
name = "Monsters"
units = [{ name = "Ogre", hp = 4, to_hit = 3 }]
"""

OGRE_HP = Option("ogre_hp", 1, "The Hit Points that the Ogre has left.", low=1, high=4)
HERO_HP = Option("hero_hp", 2, "The Hit Points that each hero has left.", low=1, high=2)


def play_round(table):
    if LAST in table.state:
        POPCORN.play_round(table)
        return
    for side, left in zip(table.sides, (HERO_HP, OGRE_HP), strict=False):
        for unit in list(side.units):
            if unit.hp > table.rule(left):
                table.damage(unit, unit.hp - table.rule(left))
    table.state[LAST] = table.units[0]
    table.give_turns(table.units[0], 0)
    table.then(turn, False)


CLAUSE = Clause(HOUSE, "Play starts in the middle of a round, with the first unit done and about to pick.")
SYSTEM = POPCORN.variant(
    "gamble",
    play_round=play_round,
    options=[*POPCORN.options, OGRE_HP, HERO_HP],
    clauses=[*POPCORN.clauses, CLAUSE],
    starter=STARTER,
)
