"""A Team enters at its best roll, and Teams that tie each roll again with their best character on that total."""

from fractions import Fraction
from itertools import accumulate, product
from math import prod

from turnsmith.bots.catalogue import make_bots
from turnsmith.engine.actors import Actor, Unit
from turnsmith.engine.asks import Ask
from turnsmith.engine.dice import Dice
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.table import Table
from turnsmith.errors import TooLarge
from turnsmith.exact.dice import distribution
from turnsmith.exact.graph import explore
from turnsmith.exact.races import Race
from turnsmith.exact.ranking import next_chances
from turnsmith.exact.solver import outcome_chances
from turnsmith.exact.walk import Odds, Walk
from turnsmith.parts.focus import focus_of
from turnsmith.systems import optional_rolled as rule

_MAX_TIES = 5_000
_NEGLIGIBLE = 10**14  # one in this many; it counts as cut off

Roll = tuple[Unit, int, Dice]  # who rolls, its focus and its dice


def race(scenario: Scenario, budget: int) -> Race:
    walk = Walk(Table(scenario), make_bots(scenario))
    rolls: list[Roll] = []

    def note(who: Actor, ask: Ask, dice: Dice) -> Odds:
        assert isinstance(who, Unit)
        rolls.append((who, focus_of(walk.table, who), dice))
        return Odds([0], [1], 1)

    def first_roll(who: Actor, ask: Ask, dice: Dice) -> Odds:
        # Whatever was decided before the dice, such as the stat, has been by now.
        rolls.clear()
        walk.alike = note
        rule.roll_everyone(walk.table)
        walk.alike = first_roll
        walk.stop(tuple(rolls))

    walk.alike = first_roll
    first: dict[str | None, Fraction] = {}
    for lineup, chance in outcome_chances(explore(walk, lambda table: None, budget)).items():
        for side, share in _first(lineup).items():
            first[side] = first.get(side, 0) + chance * share
    return Race(first)


def _first(rolls: tuple[Roll, ...]) -> dict[str, Fraction]:
    rolled = {dice: distribution(dice) for _, _, dice in rolls}
    low = min(each.low for each in rolled.values())
    width = max(each.high for each in rolled.values()) - low + 1
    # The ways to fall below each total, and below one past the last.
    below = {
        dice: list(accumulate([0] * (each.low - low) + each.ways + [0] * (low + width - 1 - each.high), initial=0))
        for dice, each in rolled.items()
    }
    teams = list(dict.fromkeys(unit.team for unit, _, _ in rolls))
    entries = [_entries([roll for roll in rolls if roll[0].team is team], below, width) for team in teams]
    if prod(map(len, entries)) > _MAX_TIES:
        raise TooLarge(f"{len(teams)} Teams can tie in too many ways to count.")
    out_of = prod(rolled[dice].out_of for _, _, dice in rolls)
    explodes = any(each.cut_off for each in rolled.values())
    first = {team.side.name: Fraction(0) for team in teams}
    for picked in product(*entries):
        tied = [(team, dice) for team, (dice, _) in zip(teams, picked, strict=True) if dice is not None]
        ways = sum(map(prod, zip(*[by_total for _, by_total in picked], strict=True))) if tied else 0
        if ways * _NEGLIGIBLE > (out_of if explodes else 0):
            for (team, _), share in zip(tied, next_chances([], [dice for _, dice in tied], True), strict=True):
                first[team.side.name] += ways * share
    return {side: ways / out_of for side, ways in first.items()}


def _entries(rolls: list[Roll], below: dict[Dice, list[int]], width: int) -> list[tuple[Dice | None, list[int]]]:
    """By total: the ways that it is the Team's best and these dice roll again; and last, that the Team is below."""
    again = {focus: dice for _, focus, dice in sorted(rolls, key=lambda roll: -roll[1])}
    bounds = [
        [prod(below[dice][at + (focus <= most)] for _, focus, dice in rolls) for at in range(width)]
        for most in [*again, -1]
    ]
    entries: list[tuple[Dice | None, list[int]]] = [
        (dice, [upto - under for upto, under in zip(bounds[step], bounds[step + 1], strict=True)])
        for step, dice in enumerate(again.values())
    ]
    return [*entries, (None, bounds[-1])]
