import pytest
from support import Script, fight, simulation

HEROES = [{"name": "Ann", "player": "A"}, {"name": "Bo", "player": "B"}, {"name": "Ann's dog", "player": "A"}]
MONSTERS = [{"name": "Rat", "monster": True}, {"name": "Orc", "fixed_ap": 30}]


def crawl(**rules):
    return Script(fight("fixed-actions", {"Monsters": MONSTERS, "Heroes": HEROES}, "tabletop", **rules), hosted=True)


def test_heroes_go_in_seat_order_then_the_monsters_every_round():
    game = crawl().answer(*["pass"] * 9)
    assert game.activations() == ["Ann", "Ann's dog", "Bo", "Rat", "Orc"] * 2


@pytest.mark.parametrize("actions", [2, 3])
def test_a_hero_may_repeat_an_action(actions):
    game = crawl(actions=actions)
    for _ in range(actions):
        assert game.asked == ["Ann"]
        game.answer("Attack")
    assert game.asked == ["Ann's dog"]


def test_a_monster_moves_and_attacks_and_no_more():
    game = crawl().answer("pass", "pass", "pass", "Move")
    assert [label for _, label in game.question.prompts[0].options] == ["Attack", "Pass"]
    assert game.answer("Attack").asked == ["Orc"]
    assert game.answer("Attack").asked == ["Ann"]


def test_a_new_hero_goes_before_the_monsters():
    game = crawl().edit("add", "Heroes", unit={"name": "Cy"}).answer(*["pass"] * 4)
    game.edit("add", "Heroes", unit={"name": "Di"}).answer(*["pass"] * 8)
    heroes = ["Ann", "Ann's dog", "Bo", "Cy"]
    assert game.activations() == [*heroes, "Rat", "Orc", *heroes, "Di", "Rat", "Orc"]


def test_a_fight_with_no_monsters_is_played_and_warned_of():
    scenario = fight("fixed-actions", {"Red": ["Ann"], "Blue": ["Bo"]})
    assert "No unit is a monster" in scenario.warnings[0]
    assert simulation(scenario).play(1, 0).winner is not None
