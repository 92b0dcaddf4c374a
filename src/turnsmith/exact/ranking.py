"""Closed forms for rolling for order, whose ties are re-rolled without end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb, factorial, perm, prod

from turnsmith.engine.dice import Dice
from turnsmith.engine.driver import can_differ
from turnsmith.errors import TooLarge
from turnsmith.exact.dice import Distribution, distribution

_GRID = 2**56  # with exploding dice, chances are rounded down to this, and the loss counts as cut off
_MAX_TIE_SETS = 20_000
_MAX_PLACE_WORK = 60_000_000

# Dice are named by their text, so that like rolls share one result.
_DICE: dict[str, Dice] = {}


def next_chances(placed: Sequence[Dice], rest: Sequence[Dice], again: bool = False) -> list[Fraction]:
    """The chance that each of the rest comes next, given who took the places so far.

    A tie goes to a dice-off or, with `again`, is rolled again. Exploding dice leave the sum just short of 1.
    """
    return _next_chances(_names(placed), _names(rest), again)


def place_chances(dice: Sequence[Dice]) -> list[list[Fraction]]:
    """A row for each roll and a column for each place, with a dice-off among the tied."""
    names = _names(dice)
    count = len(names)
    rolls = _Rolls(names)
    if rolls.width * count**2 * (count + 3 * len(rolls.at)) > _MAX_PLACE_WORK:
        raise TooLarge(f"{count} separate rolls are too many to give every place.")
    ways = {name: [[0] * (count - above) for above in range(count)] for name in rolls.at}
    for value in range(rolls.width):
        if not any(at[value] for at in rolls.at.values()):
            continue
        everyone = [[1]]
        for name in names:
            everyone = _with_roll(everyone, *rolls.split(name, value))
        for name, at in rolls.at.items():
            if at[value]:
                for row, found in zip(ways[name], _without_roll(everyone, *rolls.split(name, value)), strict=True):
                    row[:] = [have + at[value] * more for have, more in zip(row, found, strict=True)]
    shares = factorial(count)
    out_of = shares * prod(rolls.out_of[name] for name in names)
    rows = {}
    for name, table in ways.items():
        changes = [0] * (count + 1)
        for above, row in enumerate(table):
            for tied, number in enumerate(row):
                changes[above] += number * shares // (tied + 1)
                changes[above + tied + 1] -= number * shares // (tied + 1)
        rows[name] = [Fraction(number, out_of) for number in accumulate(changes[:count])]
    return [list(rows[name]) for name in names]


class _Rolls:
    """Several rolls over one range of totals: the ways to make each total, and to fall below it."""

    def __init__(self, names: Sequence[str]) -> None:
        rolled = {name: _rolled(name) for name in names}
        totals = sorted({total for each in rolled.values() for total in range(each.low, each.high + 1)})
        self.width = len(totals)
        self.out_of = {name: each.out_of for name, each in rolled.items()}
        self.at = {
            name: [each.ways[total - each.low] if each.low <= total <= each.high else 0 for total in totals]
            for name, each in rolled.items()
        }
        self.below = {name: list(accumulate(at, initial=0)) for name, at in self.at.items()}

    def split(self, name: str, value: int) -> tuple[int, int, int]:
        """The ways to fall below, on and above a total."""
        below = self.below[name]
        return below[value], self.at[name][value], below[-1] - below[value + 1]


def _names(dice: Sequence[Dice]) -> tuple[str, ...]:
    names = tuple(map(str, dice))
    _DICE.update(zip(names, dice, strict=True))
    return names


@lru_cache(maxsize=1024)
def _rolled(name: str) -> Distribution:
    return distribution(_DICE[name])


@lru_cache(maxsize=256)
def _rolls(names: frozenset[str]) -> _Rolls:
    return _Rolls(sorted(names))


@lru_cache(maxsize=50_000)
def _next_chances(placed: tuple[str, ...], rest: tuple[str, ...], again: bool) -> list[Fraction]:
    if len(set(rest)) == 1:
        return [Fraction(1, len(rest))] * len(rest)
    if placed and all(not _DICE[name].count for name in placed + rest):
        return _next_chances((), rest, False)
    joint = {name: _leads((*placed, name), _less(rest, name), again) for name in set(rest)}
    given = _leads(placed, tuple(sorted(rest)), again) if placed else Fraction(1)
    scale = max(given, sum(joint[name] for name in rest))
    return [joint[name] / scale if scale else Fraction(0) for name in rest]


def _less(names: tuple[str, ...], one: str) -> tuple[str, ...]:
    left = sorted(names)
    left.remove(one)
    return tuple(left)


@lru_cache(maxsize=200_000)
def _leads(head: tuple[str, ...], rest: tuple[str, ...], again: bool) -> Fraction:
    """The chance that the order starts with these rolls, one after another."""
    names = head + rest
    dice = [_DICE[name] for name in set(names)]
    if len(dice) == 1:
        return Fraction(1, perm(len(names), len(head)))
    again = again and can_differ(dice)
    rolls = _rolls(frozenset(names))
    out_of = prod(rolls.out_of[name] for name in names)
    explodes = any(term.explodes for each in dice for term in each.terms)
    chance = Fraction(0)
    all_tie = Fraction(0)
    for start, ways in _runs(head, rolls, again):
        run = head[start:]
        if not again:
            chance += _wins_dice_off(ways, len(run), rest, rolls)
            continue
        for tied, number in _tie_sets(ways, rest, rolls, out_of // _GRID if explodes else 0):
            if not start and len(tied) == len(rest):
                all_tie = Fraction(number)
            else:
                chance += number * _leads(run, tied, True)
    chance /= out_of - all_tie
    return Fraction(int(chance * _GRID), _GRID) if explodes else chance


def _runs(head: tuple[str, ...], rolls: _Rolls, again: bool) -> list[tuple[int, list[Fraction | int]]]:
    """For each `start`: the ways, by total, that head[start:] tie there, below the others in their order."""
    runs: list[tuple[int, list[Fraction | int]]] = []
    above: list[Fraction | int] = [1] * rolls.width
    for end, name in enumerate(head):
        runs = [(start, _times(ways, rolls.at[name])) for start, ways in [*runs, (end, above)]]
        if end + 1 < len(head):
            ended: list[Fraction | int] = [0] * rolls.width
            for start, ways in runs:
                if any(ways):
                    run = head[start : end + 1]
                    in_order = _leads(run, (), True) if again else Fraction(1, factorial(len(run)))
                    share = 1 if len(run) == 1 else in_order
                    ended = [
                        have + number * share if number else have for have, number in zip(ended, ways, strict=True)
                    ]
            above = list(accumulate(ended[:0:-1], initial=0))[::-1]
    return [(start, ways) for start, ways in runs if any(ways)]


def _times(ways: Sequence[Fraction | int], others: Sequence[int]) -> list[Fraction | int]:
    return [number * other if other else 0 for number, other in zip(ways, others, strict=False)]


def _wins_dice_off(ways: list[Fraction | int], run: int, rest: tuple[str, ...], rolls: _Rolls) -> Fraction:
    by_tied: list[Fraction | int] = [0] * (len(rest) + 1)
    for value, number in enumerate(ways):
        if number:
            tied = [1]
            for name in rest:
                below, at = rolls.below[name][value], rolls.at[name][value]
                tied = [same * below + fewer * at for same, fewer in zip([*tied, 0], [0, *tied], strict=True)]
            by_tied = [have + number * more if more else have for have, more in zip(by_tied, tied, strict=True)]
    return sum((Fraction(number, perm(run + tied, run)) for tied, number in enumerate(by_tied)), Fraction(0))


def _tie_sets(
    ways: list[Fraction | int], rest: tuple[str, ...], rolls: _Rolls, negligible: int
) -> Iterator[tuple[tuple[str, ...], Fraction | int]]:
    """Each set of the rest that may tie with the run while the others fall below, and in how many ways."""
    kinds = sorted(Counter(rest).items())
    if prod(count + 1 for _, count in kinds) > _MAX_TIE_SETS:
        raise TooLarge(f"{len(rest) + 1} unlike rolls that tie and roll again are too many to count.")

    def extend(
        ways: list[Fraction | int], kind: int, tied: tuple[str, ...], to_come: int
    ) -> Iterator[tuple[tuple[str, ...], Fraction | int]]:
        total = sum(ways)
        if total * to_come <= negligible:
            return
        if kind == len(kinds):
            yield tied, total
            return
        name, count = kinds[kind]
        for joined in range(count + 1):
            more = _times(ways, _some_tie(rolls, name, count, joined))
            yield from extend(more, kind + 1, tied + (name,) * joined, to_come // rolls.out_of[name] ** count)

    return extend(ways, 0, (), prod(rolls.out_of[name] for name in rest))


@lru_cache(maxsize=4096)
def _some_tie(rolls: _Rolls, name: str, count: int, joined: int) -> list[int]:
    pairs = zip(rolls.at[name], rolls.below[name], strict=False)
    return [comb(count, joined) * at**joined * below ** (count - joined) for at, below in pairs]


def _with_roll(ways: list[list[int]], below: int, at: int, above: int) -> list[list[int]]:
    """`ways[a][t]` counts the rolls in which `a` are above a total and `t` are on it. Add one more roller."""
    grown = []
    for row, lower in zip([*ways, []], [[0] * (len(ways) + 1), *ways], strict=True):
        cells = zip([*row, 0], [0, *row], lower, strict=True)
        grown.append([same * below + fewer * at + under * above for same, fewer, under in cells])
    return grown


def _without_roll(ways: list[list[int]], below: int, at: int, above: int) -> list[list[int]]:
    """Undo `_with_roll`, for a roller who can make the total."""
    shrunk: list[list[int]] = []
    lower = [0] * len(ways)
    for row in ways[:-1]:
        found = [0] * len(row)
        for tied in range(len(row) - 2, -1, -1):
            found[tied] = (row[tied + 1] - below * found[tied + 1] - above * lower[tied + 1]) // at
        lower = found
        shrunk.append(found[:-1])
    return shrunk
