"""As for new-adventures, with one roll standing for all that score as many successes."""

from functools import cache

from turnsmith.bots.basic import Brawler, RandomBot
from turnsmith.bots.catalogue import make_bots
from turnsmith.bots.tactician import engaged
from turnsmith.bots.tactics.midnight_dark import Commander
from turnsmith.engine.actors import Actor, Side
from turnsmith.engine.asks import Ask
from turnsmith.engine.bot import Bot
from turnsmith.engine.dice import Dice
from turnsmith.engine.events import Event
from turnsmith.engine.game import Game
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.table import Table
from turnsmith.exact.dice import pools
from turnsmith.exact.races import Race
from turnsmith.exact.races.new_adventures import token_race
from turnsmith.exact.solver import started
from turnsmith.exact.walk import Odds, Walk
from turnsmith.parts.command_bonuses import MENU, REROLLS, bought, on_offer
from turnsmith.parts.command_tokens import TOKENS
from turnsmith.parts.grouping import scoring
from turnsmith.systems import midnight_dark as rule

_STARTS_A_TEST = (rule.command_check, rule.open_chain)


def race(scenario: Scenario, budget: int) -> Race:
    table = started(scenario)
    bots = make_bots(scenario)
    scored = scoring(table)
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

    def claim_is_final(side: Side) -> bool:
        if side not in may_claim:
            return True
        if not any(bonus[1] == "first" for bonus in on_offer(table, side)):
            return True
        if isinstance(bots[side.player.index], RandomBot):
            _forget_gains(table, side)
        chain_goes_on = any(unit.has(rule.BONUS_ACTIONS) for unit in side.units)
        return not chain_goes_on and not any(step.run in _STARTS_A_TEST for step in table._steps)

    may_claim = [side for side in table.sides if _may_buy_first(table, side, bots[side.player.index])]
    walk = Walk(table, bots, hear_target)
    walk.alike = alike
    return token_race(walk, budget, claim_is_final)


def _forget_gains(table: Table, side: Side) -> None:
    """The random bot heeds only what is still on offer, so states that differ in what else it has can merge."""
    limited = [bonus["name"] for bonus in table.rule(MENU) if "limit" in bonus]
    table.state["bonuses"] = {side: [name for name in bought(table, side) if name in limited]}
    table.put(side, TOKENS, 1)
    table.put(side, REROLLS, 0)


def _may_buy_first(game: Game, side: Side, bot: Bot) -> bool:
    """The brawler buys no bonus, and the tactician values going first only when it is in contact."""
    if isinstance(bot, Commander):
        return bot.bonus == "first" or (bot.bonus == "pays" and any(engaged(game, unit) for unit in side.units))
    return type(bot) is not Brawler
