import pytest
from support import Script, fight

from turnsmith.errors import BadInput, IllegalAnswer
from turnsmith.systems.doria import AP

ANN = {
    "name": "Ann",
    "ip": 7,
    "weapons": [{"name": "Dagger", "cost": 9, "damage": 1}, {"name": "Axe", "cost": 15, "damage": 2}],
    "spells": [{"name": "Spark", "cost": 6, "damage": 1}],
    "buttons": [{"name": "Jump", "cost": 5, "kind": "other"}],
}
SIDES = {"Heroes": [ANN], "Monsters": [{"name": "Orc", "fixed_ap": 3, "hp": 5}]}


def table(hosted=True):
    return Script(fight("doria", SIDES, "tabletop"), hosted=hosted).answer("=20")


def labels(game):
    return [label for _, label in game.question.prompts[0].options]


def test_buttons_weapons_and_spells_are_saved_actions():
    game = table()
    assert labels(game) == ["Jump (5 AP)", "Dagger (9 AP)", "Axe (15 AP)", "Spark (6 AP)", "Move (5 AP)", "Pass"]
    game.answer("Dagger (9 AP)")
    assert (game.unit("Ann").has(AP), game.unit("Orc").hp, game.question.kind) == (11, 5, "action")


def test_any_cost_can_be_typed_and_only_a_walk_must_be_paid_for():
    game = table().answer("do:other:13:Pick the lock")
    with pytest.raises(IllegalAnswer, match="at most 7"):
        game.answer("do:move:8:Walk")
    game.answer("do:attack:25:Fireball")
    assert game.unit("Ann").has(AP) == -18
    assert labels(game) == ["Attack", "Move", "Pass"]
    assert "Ann declares: Pick the lock" in game.story()


@pytest.mark.parametrize("key", ["do:other:0:Wait", "do:dance:3:Jig", "do:other:3:a\nb", "use:Bow:Orc", "fly"])
def test_a_bad_action_is_refused_and_costs_nothing(key):
    game = table()
    with pytest.raises(IllegalAnswer):
        game.answer(key)
    assert game.unit("Ann").has(AP) == 20


def test_a_hosted_game_goes_on_with_no_enemy_until_the_host_ends_it():
    game = table().edit("remove", "Orc").answer("pass")
    assert game.question.kind == "roll"
    assert game.edit("end", "Heroes").table.winner is game.side("Heroes")


def test_simulated_everyone_is_in_reach_of_every_weapon():
    game = table(hosted=False)
    assert game.options == ["use:Dagger:Orc", "use:Axe:Orc", "use:Spark:Orc", "pass"]
    game.answer("use:Dagger:Orc").roll(6).answer("attack:Orc").roll(6)
    assert (game.unit("Orc").hp, game.unit("Ann").has(AP)) == (2, -4)


def test_a_bad_button_is_named():
    with pytest.raises(BadInput, match="A button has a name, a cost"):
        fight("doria", {"Red": [{"name": "Ann", "buttons": [{"name": "Jump"}]}], "Blue": ["Bo"]}, "tabletop")
