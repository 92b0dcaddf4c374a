"""Where answers come from. A game is a function of its scenario and these answers, and nothing else."""

from collections.abc import Sequence
from typing import Final

from turnsmith.engine.actions import Action, Allowance
from turnsmith.engine.actors import Actor, Unit
from turnsmith.engine.asks import DICE_OFF, Ask
from turnsmith.engine.dice import Dice, d6
from turnsmith.engine.game import Game
from turnsmith.errors import RuleError

EDITED: Final = -1  # in place of an index: the host changed the game, so work out the options again
_MAX_TIES: Final = 1000


class Driver:
    """This one answers nothing; the simulate, resume and walk drivers fill it in."""

    def checkpoint(self) -> None:
        """The table is between steps."""

    def round_ends(self) -> None:
        """The table is between rounds, with nothing queued."""

    def roll(self, who: Actor, ask: Ask, dice: Dice) -> int:
        return dice.total(self.faces(who, ask, dice))

    def faces(self, who: Actor, ask: Ask, dice: Dice) -> list[int]:
        raise _unanswered(ask)

    def draw(self, who: Actor, ask: Ask, options: list[object], weights: list[int]) -> int:
        """The index drawn, or EDITED."""
        raise _unanswered(ask)

    def choose(self, who: Actor, ask: Ask, options: Sequence[object]) -> int:
        """The index chosen, or EDITED."""
        raise _unanswered(ask)

    def sealed(self, ask: Ask, askers: list[Actor], options: list[Sequence[object]], again: bool) -> list[int] | None:
        """An index for each asker, or None after an edit. With `again`, answers given before it stand."""
        raise _unanswered(ask)

    def window(self, ask: Ask, eligible: list[Unit], again: bool) -> list[Unit] | None:
        """Those who claim the moment, in the order given, or None after an edit."""
        raise _unanswered(ask)

    def act(self, unit: Unit, allowance: Allowance) -> Action | None:
        """None is a pass."""
        raise RuleError("This table has no driver.")

    def rank(self, entrants: list[Actor], dice: list[Dice], ask: Ask, again: bool) -> list[Actor]:
        """Highest roll first. The tied roll their own dice `again`, or else dice off.

        The walk replaces this with a closed form, since the re-rolls have no end.
        """
        return self._rank(entrants, dice, ask, again, 0)

    def _rank(self, entrants: list[Actor], dice: list[Dice], ask: Ask, again: bool, ties: int) -> list[Actor]:
        totals: list[int] = []
        places: list[int] = []
        for index in range(len(entrants)):
            rolled = dice[index]
            total = self.roll(entrants[index], ask, rolled) if rolled.count else rolled.bonus
            totals.append(total)
            at = index
            places.append(index)
            while at and totals[places[at - 1]] < total:
                places[at] = places[at - 1]
                at -= 1
            places[at] = index
        order: list[Actor] = []
        start = 0
        while start < len(places):
            end = start + 1
            while end < len(places) and totals[places[end]] == totals[places[start]]:
                end += 1
            if end == start + 1:
                order.append(entrants[places[start]])
            else:
                tied = places[start:end]
                rivals = [entrants[index] for index in tied]
                own = [dice[index] for index in tied]
                if again and ties < 50 and can_differ(own):
                    order += self._rank(rivals, own, ask, True, ties + 1)
                elif ties < _MAX_TIES:
                    order += self._rank(rivals, [d6] * len(tied), DICE_OFF, False, ties + 1)
                else:
                    raise RuleError("A dice-off never ends.")
            start = end
        return order


def can_differ(dice: list[Dice]) -> bool:
    """Whether rolling these again could ever break a tie."""
    for rolled in dice:
        for term in rolled.terms:
            if term.sides > 1:
                return True
    return False


def _unanswered(ask: Ask) -> RuleError:
    return RuleError(f"'{ask.key}' was asked where nothing may be asked or rolled; queue a step for it.")


def legal_actions(game: Game, unit: Unit, allowance: Allowance) -> list[Action | None]:
    """The arena's menu, and last the pass."""
    actions: list[Action | None] = list(game.arena.menu(game, unit, allowance))
    if allowance.may_pass or not actions:
        actions.append(None)
    return actions
