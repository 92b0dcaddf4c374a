import random
from functools import cache
from itertools import combinations

import pytest

from turnsmith.parts.grouping import Scoring, best_groups, count_groups, successes


@cache
def most_groups(dice, target):
    """Brute force: take any subset that reaches the target, and go on with the rest."""
    places = range(len(dice))
    subsets = (chosen for size in places for chosen in combinations(places, size + 1))
    rests = (
        tuple(die for at, die in enumerate(dice) if at not in chosen)
        for chosen in subsets
        if sum(dice[at] for at in chosen) >= target
    )
    return max((1 + most_groups(rest, target) for rest in rests), default=0)


def test_grouping_equals_brute_force_and_shows_a_legal_way():
    dice_box = random.Random(1)
    for _ in range(600):
        dice = sorted((dice_box.randint(1, 12) for _ in range(dice_box.randint(1, 7))), reverse=True)
        target = dice_box.randint(1, 26)
        groups = best_groups(dice, target)
        assert count_groups(dice, target) == len(groups) == most_groups(tuple(dice), target)
        assert all(sum(group) >= target for group in groups)
        used = [die for group in groups for die in group]
        assert all(used.count(die) <= dice.count(die) for die in used)


def test_neither_greed_nor_division_is_the_rule():
    assert successes([9, 8, 2, 1], 10) == 2  # 9+8 first would leave 2+1
    assert successes([9, 8, 7], 12) == 1  # 24 would divide twice
    assert successes([7, 6, 4, 3, 2], 11) == 2  # largest with smallest would waste a pip


@pytest.mark.parametrize(
    ("faces", "target", "expected"),
    [([12, 1], 14, [0, 1, 1]), ([12, 3], 14, [2, 2, 1]), ([12, 12], 24, [3, 3, 2]), ([12, 12], 12, [4, 4, 4])],
)
def test_the_three_readings_of_a_twelve(faces, target, expected):
    assert [successes(faces, target, reading) for reading in ("if-reached", "always", "two-dice")] == expected


def test_the_working_is_told_in_words():
    assert Scoring().working([12, 9, 2], 10) == "12, 9+2 and 1 for a natural 12"
    assert Scoring().working([7, 2], 10) == "9 in all falls short of 10"
