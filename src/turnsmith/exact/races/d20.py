"""Each band rolls once, so the bands can be ranked in closed form."""

from fractions import Fraction

from turnsmith.engine.actors import Actor
from turnsmith.engine.dice import Dice
from turnsmith.engine.game import Game
from turnsmith.engine.scenario import Scenario
from turnsmith.exact.dice import distribution
from turnsmith.exact.races import Race, highest, places
from turnsmith.exact.solver import started
from turnsmith.parts.ordering import everyone, tie_edge
from turnsmith.systems import d20 as rule


def race(scenario: Scenario, budget: int) -> Race:
    table = started(scenario)
    bands = rule.bands_for(table, everyone(table, table.rule(rule.ORDERED)))
    scores = [roll_scores(table, band[0], rule.dice_of(table, band[0]), table.rule(rule.TIES)) for band in bands]
    skipped = rule.surprised(table) if table.rule(rule.SURPRISE) == "skip" else []
    alert = [at for at, band in enumerate(bands) if any(unit not in skipped for who in band for unit in who.units)]
    racing = alert or range(len(bands))
    return Race(highest([bands[at][0] for at in racing], [scores[at] for at in racing]), places(bands, scores))


def roll_scores(game: Game, who: Actor, dice: Dice, ties: str) -> dict[tuple[int, int], Fraction]:
    edge = tie_edge(game, who, ties)
    return {(total, edge): chance for total, chance in distribution(dice).chances().items()}
