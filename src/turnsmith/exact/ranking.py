"""Closed forms for rolling for order, whose ties are re-rolled without end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb, factorial, perm, prod

from turnsmith.engine.dice import Dice
from turnsmith.errors import TooLarge
from turnsmith.exact.dice import distribution

_GRID = 2**56  # with exploding dice, chances are rounded down to this, and the loss counts as cut off
_MAX_TIE_SETS = 20_000
_MAX_PLACE_WORK = 60_000_000


class Scores:
    """In how many ways, of `out_of`, each score comes up."""

    def __init__(self, ways: tuple[tuple[int, int], ...], out_of: int) -> None:
        self.ways = ways
        self.out_of = out_of


@lru_cache(maxsize=4096)
def like_scores(ways: tuple[tuple[int, int], ...], out_of: int) -> Scores:
    """Like rolls are one object, so that they share every result."""
    return Scores(ways, out_of)


def next_chances(placed: Sequence[Dice], rest: Sequence[Dice], again: bool = False) -> list[Fraction]:
    """The chance that each of the rest comes next, given who took the places so far.

    A tie goes to a dice-off or, with `again`, is rolled again. Exploding dice leave the sum just short of 1.
    """
    return _next_chances(tuple(map(scores_of, placed)), tuple(map(scores_of, rest)), again)


def place_chances(dice: Sequence[Dice]) -> list[list[Fraction]]:
    """A row for each roll and a column for each place, with a dice-off among the tied."""
    return places_by_score([scores_of(each) for each in dice])


@lru_cache(maxsize=1024)
def scores_of(dice: Dice) -> Scores:
    rolled = distribution(dice)
    out_of = _GRID if rolled.cut_off else rolled.out_of
    scaled = [ways * out_of // rolled.out_of for ways in rolled.ways]
    return like_scores(tuple((rolled.low + at, ways) for at, ways in enumerate(scaled) if ways), out_of)


def first_by_score(entrants: Sequence[Scores]) -> list[Fraction]:
    """Each one's chance of the highest score, with a dice-off among the tied."""
    rolls = _Rolls(entrants)
    if rolls.width * len(rolls.at) * len(entrants) ** 2 > _MAX_PLACE_WORK:
        raise TooLarge(f"{len(entrants)} separate rolls are too many to rank.")
    out_of = prod(roll.out_of for roll in entrants)
    wins = {roll: _wins_dice_off([*rolls.at[roll]], 1, _less(entrants, roll), rolls) / out_of for roll in rolls.at}
    return [wins[roll] for roll in entrants]


def places_by_score(entrants: Sequence[Scores]) -> list[list[Fraction]]:
    count = len(entrants)
    rolls = _Rolls(entrants)
    if rolls.width * count**2 * (count + 3 * len(rolls.at)) > _MAX_PLACE_WORK:
        raise TooLarge(f"{count} separate rolls are too many to give every place.")
    ways = {roll: [[0] * (count - above) for above in range(count)] for roll in rolls.at}
    for value in range(rolls.width):
        if not any(at[value] for at in rolls.at.values()):
            continue
        everyone = [[1]]
        for roll in entrants:
            everyone = _with_roll(everyone, *rolls.split(roll, value))
        for roll, at in rolls.at.items():
            if at[value]:
                for row, found in zip(ways[roll], _without_roll(everyone, *rolls.split(roll, value)), strict=True):
                    row[:] = [have + at[value] * more for have, more in zip(row, found, strict=True)]
    shares = factorial(count)
    out_of = shares * prod(roll.out_of for roll in entrants)
    rows = {}
    for roll, table in ways.items():
        changes = [0] * (count + 1)
        for above, row in enumerate(table):
            for tied, number in enumerate(row):
                changes[above] += number * shares // (tied + 1)
                changes[above + tied + 1] -= number * shares // (tied + 1)
        rows[roll] = [Fraction(number, out_of) for number in accumulate(changes[:count])]
    return [list(rows[roll]) for roll in entrants]


class _Rolls:
    """Several rolls over one range of totals: the ways to make each total, and to fall below it."""

    def __init__(self, entrants: Sequence[Scores]) -> None:
        rolled = {roll: dict(roll.ways) for roll in entrants}
        totals = sorted({total for ways in rolled.values() for total in ways})
        self.width = len(totals)
        self.at = {roll: [ways.get(total, 0) for total in totals] for roll, ways in rolled.items()}
        self.below = {roll: list(accumulate(at, initial=0)) for roll, at in self.at.items()}

    def split(self, roll: Scores, value: int) -> tuple[int, int, int]:
        """The ways to fall below, on and above a total."""
        below = self.below[roll]
        return below[value], self.at[roll][value], below[-1] - below[value + 1]


@lru_cache(maxsize=256)
def _rolls(entrants: frozenset[Scores]) -> _Rolls:
    return _Rolls(list(entrants))


@lru_cache(maxsize=50_000)
def _next_chances(placed: tuple[Scores, ...], rest: tuple[Scores, ...], again: bool) -> list[Fraction]:
    if len(set(rest)) == 1:
        return [Fraction(1, len(rest))] * len(rest)
    if placed and not _can_differ(placed + rest):
        return _next_chances((), rest, False)
    joint = {roll: _leads((*placed, roll), _less(rest, roll), again) for roll in set(rest)}
    given = _leads(placed, tuple(sorted(rest, key=id)), again) if placed else Fraction(1)
    scale = max(given, sum(joint[roll] for roll in rest))
    return [joint[roll] / scale if scale else Fraction(0) for roll in rest]


def _can_differ(entrants: tuple[Scores, ...]) -> bool:
    return any(len(roll.ways) > 1 for roll in entrants)


def _less(entrants: Sequence[Scores], one: Scores) -> tuple[Scores, ...]:
    left = sorted(entrants, key=id)
    left.remove(one)
    return tuple(left)


@lru_cache(maxsize=200_000)
def _leads(head: tuple[Scores, ...], rest: tuple[Scores, ...], again: bool) -> Fraction:
    """The chance that the order starts with these rolls, one after another."""
    entrants = head + rest
    if len(set(entrants)) == 1:
        return Fraction(1, perm(len(entrants), len(head)))
    again = again and _can_differ(entrants)
    rolls = _rolls(frozenset(entrants))
    out_of = prod(roll.out_of for roll in entrants)
    explodes = any(rolls.below[roll][-1] < roll.out_of for roll in rolls.at)
    chance = Fraction(0)
    all_tie = Fraction(0)
    for start, ways in _runs(head, rolls, again, explodes):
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


def _runs(head: tuple[Scores, ...], rolls: _Rolls, again: bool, rough: bool) -> list[tuple[int, list[Fraction | int]]]:
    """For each `start`: the ways, by total, that head[start:] tie there, below the others in their order."""
    runs: list[tuple[int, list[Fraction | int]]] = []
    above: list[Fraction | int] = [1] * rolls.width
    for end, roll in enumerate(head):
        runs = [(start, _times(ways, rolls.at[roll])) for start, ways in [*runs, (end, above)]]
        if end + 1 < len(head):
            ended: list[Fraction | int] = [0] * rolls.width
            for start, ways in runs:
                if any(ways):
                    run = head[start : end + 1]
                    share = _leads(run, (), True) if again else Fraction(1, factorial(len(run)))
                    ended = [have + more for have, more in zip(ended, _scaled(ways, share, rough), strict=True)]
            above = list(accumulate(ended[:0:-1], initial=0))[::-1]
    return [(start, ways) for start, ways in runs if any(ways)]


def _scaled(ways: list[Fraction | int], share: Fraction, rough: bool) -> list[Fraction | int]:
    if share == 1:
        return ways
    if rough:
        return [number * share.numerator // share.denominator for number in ways]
    return [number * share if number else 0 for number in ways]


def _times(ways: Sequence[Fraction | int], others: Sequence[int]) -> list[Fraction | int]:
    return [number * other if other else 0 for number, other in zip(ways, others, strict=False)]


def _wins_dice_off(ways: list[Fraction | int], run: int, rest: tuple[Scores, ...], rolls: _Rolls) -> Fraction:
    others = [(rolls.below[roll], rolls.at[roll]) for roll in rest]
    by_tied: list[Fraction | int] = [0] * (len(rest) + 1)
    for value, number in enumerate(ways):
        if number:
            tied = [1]
            for belows, ats in others:
                below, at = belows[value], ats[value]
                if at:
                    tied = [same * below + fewer * at for same, fewer in zip([*tied, 0], [0, *tied], strict=True)]
                else:
                    number *= below
            for count, more in enumerate(tied):
                by_tied[count] += number * more
    return sum((Fraction(number, perm(run + tied, run)) for tied, number in enumerate(by_tied)), Fraction(0))


def _tie_sets(
    ways: list[Fraction | int], rest: tuple[Scores, ...], rolls: _Rolls, negligible: int
) -> Iterator[tuple[tuple[Scores, ...], Fraction | int]]:
    """Each set of the rest that may tie with the run while the others fall below, and in how many ways."""
    kinds = list(Counter(rest).items())
    if prod(count + 1 for _, count in kinds) > _MAX_TIE_SETS:
        raise TooLarge(f"{len(rest) + 1} unlike rolls that tie and roll again are too many to count.")

    def extend(
        ways: list[Fraction | int], kind: int, tied: tuple[Scores, ...], to_come: int
    ) -> Iterator[tuple[tuple[Scores, ...], Fraction | int]]:
        total = sum(ways)
        if total * to_come <= negligible:
            return
        if kind == len(kinds):
            yield tied, total
            return
        roll, count = kinds[kind]
        for joined in range(count + 1):
            more = _times(ways, _some_tie(rolls, roll, count, joined))
            yield from extend(more, kind + 1, tied + (roll,) * joined, to_come // roll.out_of**count)

    return extend(ways, 0, (), prod(roll.out_of for roll in rest))


@lru_cache(maxsize=4096)
def _some_tie(rolls: _Rolls, roll: Scores, count: int, joined: int) -> list[int]:
    pairs = zip(rolls.at[roll], rolls.below[roll], strict=False)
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
