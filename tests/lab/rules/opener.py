"""Sides dice off each round, and whoever opens round 2 wins."""

from turnsmith.rules import System


def play_round(table):
    order = table.set_order(table.dice_off(table.sides))
    table.activate(order[0].units[0], 0)
    if table.round == 2:
        table.end(order[0])


SYSTEM = System("opener", play_round)
