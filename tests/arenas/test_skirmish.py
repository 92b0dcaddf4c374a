import math

import pytest
from support import Script, fight

from turnsmith.engine.table import Table
from turnsmith.errors import BadInput, IllegalAnswer
from turnsmith.files.scenarios import load


def facing(gap, **keys):
    sides = {"Red": [{"name": "Ann", "at": [2, 12], **keys}], "Blue": [{"name": "Bob", "at": [2 + gap, 12], "hp": 9}]}
    return Script(fight("igougo", sides)).roll(6, 1)


@pytest.mark.parametrize("count", range(2, 7))
def test_sides_start_evenly_spaced_on_the_circle(count):
    middles = [(side.units[1].x, side.units[1].y) for side in Table(load("dagger-lords", sides=count)).sides]
    for place, point in enumerate(middles):
        assert math.dist(point, (12, 12)) == pytest.approx(9)
        assert math.dist(point, middles[place - 1]) == pytest.approx(18 * math.sin(math.pi / count))


def test_limits_are_inclusive():
    game = facing(8).answer("move:8,12", "attack:Bob")
    assert game.question.ask == "to-hit"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("move:8.001,12", "may move 6"),
        ("move:2,12", "already there"),
        ("move:-1,12", "off the table"),
        ("move:nan,12", "off the table"),
        ("move:north", "not a place"),
        ("attack:Bob", "reaches 2"),
        ("attack:Bbo", "Did you mean 'Bob'"),
    ],
)
def test_illegal_actions_are_named(answer, cause):
    with pytest.raises(IllegalAnswer, match=cause):
        facing(2.001).answer(answer)


def test_a_units_own_numbers_replace_the_arenas():
    game = facing(10, reach=10, to_hit=2, damage="2d4+1").answer("attack:Bob").roll(2, (3, 4))
    assert game.unit("Bob").hp == 1


def test_the_menu_closes_to_an_inch_inside_reach():
    assert "move:6.0,12.0" in facing(5).options


@pytest.mark.parametrize("arena", ["skirmish", "dungeon"])
@pytest.mark.parametrize(("face", "hp"), [(11, 9), (12, 7)])
def test_the_dice_to_hit_are_an_option(arena, face, hp):
    sides = {"Red": [{"name": "Ann", "at": [2, 2]}], "Blue": [{"name": "Bob", "at": [3, 2], "hp": 9}]}
    game = Script(fight("igougo", sides, arena, to_hit_dice="d20", to_hit=12, damage=2)).roll(6, 1)
    assert game.answer("attack:Bob").roll(face).unit("Bob").hp == hp


def test_a_number_to_hit_that_the_dice_never_reach_is_refused():
    with pytest.raises(BadInput, match=r"to_hit is 7, which 1?d6 never reaches"):
        facing(1, to_hit=7)
