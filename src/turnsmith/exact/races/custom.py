"""Orders from dice, cards or a countdown, in which each entrant's number is independent or all are alike."""

from fractions import Fraction
from functools import partial

from turnsmith.engine.actors import Actor, Unit
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.table import Table
from turnsmith.exact.races import Race, highest, places
from turnsmith.exact.races.d20 import roll_scores
from turnsmith.exact.races.roll_to_activate import race_with_tests
from turnsmith.exact.solver import roll_chances, started
from turnsmith.parts import recipe
from turnsmith.parts.ordering import bands_of, everyone, modifier, tie_edge
from turnsmith.parts.points import POINTS, can_afford_any, deal_points
from turnsmith.parts.stakes import DECK
from turnsmith.parts.stats import TURNS
from turnsmith.systems.custom import take_turn


def race(scenario: Scenario, budget: int) -> Race | None:
    table = started(scenario)
    source, ties = table.rule(recipe.ORDER), table.rule(recipe.TIES)
    tested = table.rule(recipe.BUDGET) == "test"
    if (
        source not in ("dice", "cards", "countdown")
        or ties == "reroll"
        or (tested and table.rule(recipe.REDO) == "turn")
    ):
        return None
    entrants = everyone(table, table.rule(recipe.ORDERED))
    bands = bands_of(entrants, table.rule(recipe.COPIES_SHARE) and source != "countdown")
    heads = [band[0] for band in bands]
    dealt: dict[int | None, Fraction] = {}
    if recipe.uses_points(table.rules):
        dealt = roll_chances(table, partial(_points, table.units[0]), budget)
    # Whoever is first might then miss its turn, and only the walk follows that.
    if None in dealt or (source == "cards" and 0 < (table.rule(DECK) or 0) < len(heads)):
        return None
    scores: list[dict[tuple[int, int], Fraction]]
    if source == "dice":
        added = table.rule(recipe.ADD_INITIATIVE)
        dice = table.rule(recipe.ORDER_DICE)
        scores = [roll_scores(table, who, dice.plus(modifier(who) if added else 0), ties) for who in heads]
    elif source == "cards":
        scores = [{(0, 0): Fraction(1)} for _ in heads]
    else:
        scores = [_countdown(dealt, who, tie_edge(table, who, ties)) for who in heads]
    if tested:
        for unit in table.units:
            table.give_turns(unit, unit.stat(TURNS))
        return race_with_tests(table, bands, scores, lambda table: take_turn(table, table.order[0]), budget)
    return Race(highest(heads, scores), places(bands, scores))


def _points(unit: Unit, table: Table) -> int | None:
    deal_points(table, unit)
    return None if table.rule(recipe.BUDGET) == "points" and not can_afford_any(table, unit) else unit.has(POINTS)


def _countdown(dealt: dict[int | None, Fraction], group: Actor, edge: int) -> dict[tuple[int, int], Fraction]:
    held = {0: Fraction(1)}
    for _ in group.units:
        before, held = held, {}
        for total, chance in before.items():
            for points, share in dealt.items():
                held[total + (points or 0)] = held.get(total + (points or 0), 0) + chance * share
    return {(total, edge): chance for total, chance in held.items()}
