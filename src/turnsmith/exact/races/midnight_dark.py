"""As for new-adventures, with one roll standing for all that score as many successes."""

from functools import cache

from turnsmith.engine.actors import Actor
from turnsmith.engine.asks import Ask
from turnsmith.engine.dice import Dice
from turnsmith.engine.events import Event
from turnsmith.engine.game import Game
from turnsmith.engine.scenario import Scenario
from turnsmith.exact.dice import pools
from turnsmith.exact.races import Race, new_adventures
from turnsmith.exact.walk import Odds
from turnsmith.parts.grouping import scoring
from turnsmith.systems import midnight_dark as rule


def race(scenario: Scenario, budget: int) -> Race:
    scored = scoring(Game(scenario))
    named = [0]

    def hear_target(event: Event, who: Actor | None, n: int, other: Actor | None, detail: object) -> None:
        if event is rule.NAMES_TARGET and isinstance(detail, int):
            named[0] = detail

    @cache
    def by_successes(count: int, sides: int, target: int) -> Odds:
        examples: dict[int, tuple[int, ...]] = {}
        weights: dict[int, int] = {}
        for faces, ways in pools(count, sides):
            successes = scored.successes(list(faces), target)
            examples.setdefault(successes, faces)
            weights[successes] = weights.get(successes, 0) + ways
        return Odds(list(examples.values()), list(weights.values()), sides**count)

    def alike(who: Actor, ask: Ask, dice: Dice) -> Odds | None:
        return by_successes(dice.count, dice.plain_sides, named[0]) if ask is rule.TEST else None

    return new_adventures.race(scenario, budget, hear_target, alike)
