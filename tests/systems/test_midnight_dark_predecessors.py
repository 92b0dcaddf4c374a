import pytest
from support import Script, fight

SIDES = {"Red": ["A", "B"], "Blue": [{"name": "X", "hp": 99}]}


def game(system, **rules):
    return Script(fight(system, SIDES, "tabletop", **rules))


def miss_everything(script):
    while script.question.ask in ("act", "next-unit", "to-hit"):
        script.answer(1 if script.question.ask == "to-hit" else script.options[0])
    return script


def test_horizon_wars_activates_everyone_twice_for_one_action():
    script = miss_everything(game("horizon-wars").roll(1, 6))
    assert script.activations() == ["X", "A", "X", "A", "B", "B"]
    assert len(script.events("action")) == 6


def test_horizon_wars_numbers_are_options():
    script = miss_everything(game("horizon-wars", activations=1, actions=3).roll(6, 1))
    assert (script.activations(), len(script.events("action"))) == (["A", "X", "B"], 9)


@pytest.mark.parametrize(("faces", "red", "fatigue"), [((1, 1), "AB", 0), ((3, 3), "AAABBB", 1)])
def test_new_adventures_gives_too_few_or_too_many(faces, red, fatigue):
    script = miss_everything(game("new-adventures").roll(faces).answer("evenly").roll(2, 6, 1))
    assert "".join(script.activations()).replace("X", "") == red
    assert script.activations()[:4] == [red[0], "X", red[1], "X"]
    assert script.unit("A").pool.get("fatigue", 0) == fatigue


def test_new_adventures_surplus_may_be_discarded_or_deal_damage():
    spared = game("new-adventures", surplus="discard").roll((3, 3)).answer("discard")
    assert [unit.turns for unit in spared.side("Red").units] == [2, 2]
    hurt = game("new-adventures", fatigue="damage", heal=0).roll((3, 3)).answer("evenly").roll(1, 6, 1)
    assert miss_everything(hurt).unit("A").hp == 2


@pytest.mark.parametrize(("faces", "actions"), [((2, 4), 0), ((3, 4), 1), ((7, 7), 2), ((12, 7), 3), ((12, 12), 4)])
def test_the_activation_test_gives_an_action_for_each_success(faces, actions):
    script = miss_everything(game("activation-test").roll(6, 1).answer("A").roll(faces))
    assert len(script.events("action")) == actions
    assert (script.question.ask, script.asked) == ("activation-test", ["X"])


def test_delaying_does_not_buy_a_fresh_activation_test():
    script = game("activation-test").roll(1, 6).roll((3, 4)).edit("delay", "X")
    script.answer("A").roll((1, 1), (1, 1))
    assert (script.question.ask, script.asked) == ("act", ["X"])
