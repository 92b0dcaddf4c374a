from fractions import Fraction
from functools import cache
from itertools import groupby, permutations, product
from math import factorial, prod

import pytest

from turnsmith.engine.notation import dice
from turnsmith.exact.dice import distribution
from turnsmith.exact.ranking import next_chances, place_chances


def orders_by_brute_force(rolls, again):
    """Every roll of everyone, with ties shuffled or rolled again."""

    @cache
    def orders(entrants):
        found, all_tie = dict.fromkeys(permutations(entrants), Fraction(0)), 0
        for fallen in product(*[distribution(rolls[who]).chances().items() for who in entrants]):
            totals = dict(zip(entrants, [total for total, _ in fallen], strict=True))
            chance = prod(share for _, share in fallen)
            ties = [tuple(tied) for _, tied in groupby(sorted(entrants, key=lambda who: -totals[who]), totals.get)]
            if len(ties) == 1 and rolls_again(entrants):
                all_tie += chance
                continue
            for parts in product(*[settled(tied).items() for tied in ties]):
                found[sum((order for order, _ in parts), ())] += chance * prod(share for _, share in parts)
        return {order: chance / (1 - all_tie) for order, chance in found.items()}

    def rolls_again(tied):
        return again and len(tied) > 1 and any(rolls[who].count for who in tied)

    def settled(tied):
        return (
            orders(tied) if rolls_again(tied) else dict.fromkeys(permutations(tied), Fraction(1, factorial(len(tied))))
        )

    return orders(tuple(range(len(rolls))))


LINEUPS = ["d4 d4+1 2d3", "d3 d3 d4 2", "3 3 d6 1", "2 2 2 5", "d2 d2+5 2d4kh1 d2+5"]


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("lineup", LINEUPS)
def test_every_order_agrees_with_brute_force(lineup, again):
    rolls = [dice(text) for text in lineup.split()]
    for order, expected in orders_by_brute_force(rolls, again).items():
        chance = Fraction(1)
        for at in range(len(order) - 1):
            ranked = [rolls[who] for who in order]
            chance = chance and chance * next_chances(ranked[:at], ranked[at:], again)[0]
        assert chance == expected


@pytest.mark.parametrize("lineup", LINEUPS)
def test_places_agree_with_brute_force(lineup):
    rolls = [dice(text) for text in lineup.split()]
    orders = orders_by_brute_force(rolls, False)
    assert place_chances(rolls) == [
        [sum(chance for order, chance in orders.items() if order[place] == who) for place in range(len(rolls))]
        for who in range(len(rolls))
    ]
