"""Each side gets and places its tokens alone. Only whether it can act, and its claim to go first, matter after."""

from collections.abc import Callable, Hashable
from functools import partial

from turnsmith.bots.catalogue import make_bots
from turnsmith.engine.actors import Side
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.table import Table
from turnsmith.exact.graph import explore
from turnsmith.exact.races import Race, highest
from turnsmith.exact.sizing import check_size
from turnsmith.exact.solver import outcome_chances, started
from turnsmith.exact.walk import CUT_OFF, Walk
from turnsmith.parts.command_tokens import FIRST, TOKENS


def race(scenario: Scenario, budget: int) -> Race:
    return token_race(Walk(started(scenario), make_bots(scenario)), budget, lambda side: True)


def token_race(walk: Walk, budget: int, claim_is_final: Callable[[Side], bool]) -> Race:
    """A side is followed until it is sure of a token and `claim_is_final`, or else to the end of its steps."""
    table = walk.table
    while not any(step.args for step in table._steps):
        table.advance()
    steps = table._steps

    def claim(side: Side, table: Table) -> Hashable:
        can_act = side.ready_count or side.has(TOKENS)
        if table._steps and not (can_act and claim_is_final(side)):
            return None
        return (side.has(FIRST) if can_act else None,)

    sides = table.living_sides()
    scores = []
    for side in sides:
        table._steps = [step for step in steps if step.args == (side,)]
        check_size(walk, partial(claim, side), budget, sample=20)
        found = outcome_chances(explore(walk, partial(claim, side), budget))
        scores.append({outcome[0]: chance for outcome, chance in found.items() if outcome != CUT_OFF})
    return Race(highest(sides, scores))
