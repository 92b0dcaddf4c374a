"""Dagger Lords with one more power: a medic pays 1 RP to patch up a friend in reach."""

from turnsmith.rules import Power, d3
from turnsmith.systems.dagger_lords import SYSTEM as DAGGER_LORDS

STARTER = """\
[[sides]]
name = "Red"
units = [{ name = "Sawbones", power = "medic" }, { name = "Cutthroat", count = 2 }]

[[sides]]
name = "Blue"
units = [{ name = "Cutthroat", count = 3 }]
"""


def wounded(game, medic):
    return [ally for ally in medic.side.units if ally.hp < ally.max_hp and game.arena.in_reach(game, medic, ally)]


def patch_up(table, medic, ally):
    table.heal(ally, table.roll(medic, d3, "to heal"))


MEDIC = Power("medic", "Heals itself or an ally in reach by d3.", wounded, patch_up, cost=1)
SYSTEM = DAGGER_LORDS.variant("medic", powers=[*DAGGER_LORDS.powers, MEDIC], starter=STARTER)
