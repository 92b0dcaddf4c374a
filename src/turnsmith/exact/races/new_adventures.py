"""Each side gets and places its tokens alone. Only whether it can act, and its claim to go first, matter after."""

from collections.abc import Callable, Hashable
from functools import partial

from turnsmith.bots.catalogue import make_bots
from turnsmith.engine.actors import Actor, Side
from turnsmith.engine.asks import Ask
from turnsmith.engine.dice import Dice
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.table import Table
from turnsmith.exact.graph import explore
from turnsmith.exact.races import Race, highest
from turnsmith.exact.solver import outcome_chances, started
from turnsmith.exact.walk import CUT_OFF, Listener, Odds, Walk
from turnsmith.parts.command_tokens import FIRST


def race(
    scenario: Scenario,
    budget: int,
    listener: Listener | None = None,
    alike: Callable[[Actor, Ask, Dice], Odds | None] | None = None,
) -> Race:
    table = started(scenario)
    while not any(step.args for step in table._steps):
        table.advance()
    steps = table._steps
    walk = Walk(table, make_bots(scenario), listener)
    walk.alike = alike
    sides = table.living_sides()
    scores = []
    for side in sides:
        table._steps = [step for step in steps if step.args == (side,)]
        found = outcome_chances(explore(walk, partial(_claim, side), budget))
        scores.append({outcome[0]: chance for outcome, chance in found.items() if outcome != CUT_OFF})
    return Race(highest(sides, scores))


def _claim(side: Side, table: Table) -> Hashable:
    return None if table._steps else (side.has(FIRST) if side.ready_count else None,)
