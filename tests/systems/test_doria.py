import itertools
import random

import pytest
from support import Script, fight, simulation

from turnsmith.errors import BadInput, IllegalAnswer
from turnsmith.files.scenarios import load
from turnsmith.systems.doria import AP

HALL = "/".join(["." * 40] * 4)
DAGGER = [{"name": "Dagger", "cost": 9}]


def hero(name, row=0, ip=7, **keys):
    return {"name": name, "ip": ip, "at": [0, row], "weapons": DAGGER, **keys}


def monster(name="Goblin", value=1, at=(39, 3), **keys):
    return {"name": name, "fixed_ap": value, "at": list(at), "hp": 30, **keys}


def delve(heroes, monsters=None, hosted=False, **rules):
    sides = {"Heroes": heroes, "Monsters": monsters or [monster()]}
    return Script(fight("doria", sides, map=HALL, **rules), hosted=hosted)


def totals(game, *points):
    return game.answer(*[f"={total}" for total in points])


def ap(game, name):
    return game.unit(name).has(AP)


def board(game):
    return [(row["label"], row["value"], row["state"]) for row in game.view(host=True)["panels"][-1]["rows"]]


def test_the_designers_example_leaves_2_and_one_more_dagger():
    game = totals(delve([hero("Ann")], [monster(at=(6, 0)), monster("Rat", at=(7, 3))]), 20)
    game.answer("move:5,0", "use:Dagger:Goblin").roll(1).answer("move:7,2")
    assert ap(game, "Ann") == 2
    game.answer("use:Dagger:Rat")
    assert ap(game, "Ann") == -7
    game.roll(1)
    assert game.asked == ["Goblin"]
    assert "Ann is down to -7 AP, and done for the round" in game.story()


def test_the_starter_opens_with_the_designers_walk_of_5():
    game = totals(Script(load("doria")), 20, 8, 8)
    assert game.question.prompts[0].options[0][1] == "Walk 5 to [8, 3], next to Goblin 1 (5 AP)"


def test_a_walk_of_5_from_20_hands_the_turn_to_16():
    game = totals(delve([hero("Ann"), hero("Bo", 1)]), 20, 16)
    assert game.asked == ["Ann"]
    assert game.answer("move:5,0").asked == ["Bo"]
    assert game.answer("move:2,1").asked == ["Ann"]


def test_a_character_still_ahead_goes_on_in_one_activation():
    game = totals(delve([hero("Ann"), hero("Bo", 1)]), 20, 16).answer("move:3,0")
    assert (game.asked, game.activations()) == (["Ann"], ["Ann"])


def test_a_roll_of_17_with_ip_8_is_25():
    assert ap(delve([hero("Ann", ip=8)]).roll((9, 8)), "Ann") == 25


@pytest.mark.parametrize(("ip", "mean"), [(6, 17), (7, 18)])
def test_the_mean_is_not_the_20_called_typical(ip, mean):
    rolls = list(itertools.product(range(1, 11), repeat=2))
    assert sum(ap(delve([hero("Ann", ip=ip)]).roll(faces), "Ann") for faces in rolls) == mean * 100


def test_every_action_costs_what_the_rules_say():
    ann = hero("Ann", hp=9, potions=1, armour=1)
    scenario = fight("doria", {"Heroes": [ann], "Monsters": [monster(at=(6, 0))]}, map=".O$$...", ap_dice="40")
    game = Script(scenario).edit("damage", "Ann", amount=5).edit("set", "Ann", resource="armour", amount=0)
    game.answer("move:2,0", "glance").roll(1).answer("move:3,0", "search", "a purse", "drink").roll((1, 1))
    game.answer("repair", "move:5,0", "attack:Goblin")
    assert [event["n"] for event in game.events("spend")] == [5, 1, 1, 5, 5, 10, 2, 9]


def test_a_character_on_exactly_0_is_done():
    game = totals(delve([hero("Ann")]), 9).answer("move:9,0")
    assert game.asked == ["Goblin"]


def test_a_group_moves_and_attacks_once_when_it_is_highest():
    game = totals(delve([hero("Ann")], [monster(value=15, at=(7, 0), count=2)]), 18)
    assert game.answer("move:3,0").asked == ["Ann"]
    assert game.answer("move:4,0").asked == ["Goblin 1"]
    game.answer("move:5,0")
    assert game.options == ["attack:Ann", "pass"]
    with pytest.raises(IllegalAnswer, match="may not move"):
        game.answer("move:6,0")
    game.answer("attack:Ann").roll(1)
    assert game.answer("pass").asked == ["Ann"]
    assert game.answer("pass").question.kind == "roll"
    assert game.activations() == ["Ann", "Goblin 1", "Goblin 2", "Ann"]


def test_a_group_of_value_0_or_less_still_acts_last():
    game = totals(delve([hero("Ann")], [monster(value=2, ap_modifier=-5)]), 9)
    assert game.answer("pass").asked == ["Goblin"]


@pytest.mark.parametrize(("modifier", "first"), [(0, "Ann"), (2, "Goblin")])
def test_a_modifier_shifts_a_group(modifier, first):
    assert totals(delve([hero("Ann")], [monster(value=15, ap_modifier=modifier)]), 16).asked == [first]


@pytest.mark.parametrize(("ruling", "first"), [("character", "Ann"), ("monster", "Goblin")])
def test_a_tie_with_a_monster(ruling, first):
    assert totals(delve([hero("Ann")], [monster(value=15)], monster_ties=ruling), 15).asked == [first]
    later = totals(delve([hero("Ann")], [monster(value=15)], monster_ties=ruling), 17)
    assert later.answer("move:2,0").asked == [first]


def test_with_nobody_to_ask_ties_go_to_who_just_acted_then_ip_then_listed_order():
    game = totals(
        delve([hero("Ann", ip=6), hero("Bo", 1, ip=7), hero("Cy", 2, ip=7), hero("Di", 3, ip=5)]), 15, 15, 15, 17
    )
    assert game.answer("move:2,3").asked == ["Di"]
    game.answer("pass", "pass", "pass")
    assert game.activations() == ["Di", "Bo", "Cy", "Ann"]


def test_tied_characters_choose_when_a_person_can_be_asked():
    game = totals(delve([hero("Ann"), hero("Bo", 1)], hosted=True), 15, 15)
    assert (game.asked, game.options) == (["Heroes"], ["unit:Ann", "unit:Bo"])
    assert game.answer("Bo").asked == ["Bo"]
    assert totals(delve([hero("Ann"), hero("Bo", 1)], hosted=True, character_ties="fixed"), 15, 15).asked == ["Ann"]


def test_the_host_enters_what_tied_seats_agree():
    game = totals(delve([hero("Ann", player="A"), hero("Bo", 1, player="B")], hosted=True), 17, 15)
    assert game.answer("move:2,0").asked == ["Host"]
    assert game.answer("Bo").asked == ["Bo"]


def test_tied_monsters_go_in_listed_order():
    game = totals(
        delve([hero("Ann")], [monster("Wolf", 20), monster("Bat", 20, (38, 3)), monster("Orc", 21, (37, 3))]), 9
    )
    assert game.answer("pass", "pass", "pass").activations() == ["Orc", "Wolf", "Bat", "Ann"]


def test_checking_after_every_square_stops_a_walk_short():
    game = totals(delve([hero("Ann"), hero("Bo", 1)], walks="each-square"), 20, 19)
    with pytest.raises(IllegalAnswer, match="walk of 5, and Ann may walk 1"):
        game.answer("move:5,0")
    assert game.answer("move:1,0", "move:2,0").asked == ["Bo"]


def test_a_walk_is_at_least_one_square_and_no_longer_than_the_ap_left():
    game = totals(delve([hero("Ann")]), 10)
    for square, why in (("0,0", "already there"), ("11,0", "walk of 11, and Ann may walk 10")):
        with pytest.raises(IllegalAnswer, match=why):
            game.answer("move:" + square)
    generous = totals(delve([hero("Ann")], walk_overdraft=2), 10)
    with pytest.raises(IllegalAnswer):
        generous.answer("move:13,0")
    assert ap(generous.answer("move:12,0"), "Ann") == -2


@pytest.mark.parametrize(("carried", "points"), [(False, 20), (True, 13)])
def test_debt(carried, points):
    game = totals(delve([hero("Ann")], [monster(at=(9, 0))], carry_debt=carried), 10)
    game.answer("move:8,0", "attack:Goblin").roll(1).answer("pass")
    assert ap(totals(game, 20), "Ann") == points


def test_passing_ends_the_round_for_that_character_and_saves_nothing():
    game = totals(delve([hero("Ann"), hero("Bo", 1)]), 25, 9).answer("pass", "move:9,1", "pass")
    assert game.activations() == ["Ann", "Bo", "Goblin"]
    assert ap(totals(game, 10, 9), "Ann") == 10


def test_a_monster_that_appears_joins_the_board_at_once():
    game = totals(delve([hero("Ann")]), 20).edit("add", "Monsters", unit={"name": "Troll", "fixed_ap": 25})
    assert game.asked == ["Ann"]
    assert game.answer("move:1,0").asked == ["Troll"]


def test_a_character_that_joins_rolls_after_the_action_under_way():
    game = totals(delve([hero("Ann")]), 20).edit("add", "Heroes", unit={"name": "Bo", "ip": 7, "load": 5})
    game.answer("move:1,2")
    assert game.question.prompts[0].text == "Bo rolls 2d10+6 for action points"
    assert totals(game, 22).asked == ["Bo"]


def test_a_unit_added_while_the_dice_are_out_is_on_the_first_board():
    game = delve([hero("Ann")]).edit("add", "Heroes", unit={"name": "Bo"})
    assert totals(game, 10, 12).asked == ["Bo"]


def test_a_change_in_weight_counts_from_the_next_round():
    game = totals(delve([hero("Ann", load=4), hero("Bo", 1), hero("Cy", 2)]), 15, 15, 20)
    game.edit("command", command="add-load", target="unit:Ann")
    assert game.view(host=True)["panels"][-1]["rows"][1]["note"] == "IP 7, 6 next round"
    assert game.answer("pass").asked == ["Ann"]
    game.answer("pass", "pass", "pass")
    assert "2d10+6" in game.question.prompts[0].text


def test_loot_and_armour_weigh_on_ip():
    sides = {"Heroes": [hero("Ann", armour=2)], "Monsters": [monster(at=(5, 0))]}
    game = Script(fight("doria", sides, map="$.....", weight_table=[[11, -3], [0, 1], [6, 0]]))
    assert "2d10+7" in game.question.prompts[0].text
    totals(game, 20).answer("search", "a stone idol", "pass", "pass")
    assert "2d10+4" in game.question.prompts[0].text


def test_ip_defaults_to_6_plus_initiative_and_says_so():
    scenario = fight("doria", {"Red": [{"name": "Ann", "initiative": 3}], "Blue": [{"name": "Bo", "ip": 7}]})
    assert scenario.warnings == ["No ip is given for Ann, so it defaults to 6 + initiative."]
    assert ap(Script(scenario).roll((1, 1)), "Ann") == 11
    assert load("doria").warnings == []


def test_the_host_shifts_a_group_now_and_for_later_rounds():
    game = totals(delve([hero("Ann")], [monster(value=15, count=2)]), 16)
    game.edit("command", command="raise-group", target="unit:Goblin 1")
    assert board(game) == [("Ann", 16, "now"), ("Goblin ×2", 16, "")]
    assert game.answer("move:1,0").asked == ["Goblin 1"]
    game.answer("pass").edit("command", command="raise-group", target="unit:Goblin 1").answer("pass")
    assert board(game) == [("Goblin ×2", 17, "done"), ("Ann", 15, "now")]
    assert totals(game.answer("pass"), 16).asked == ["Goblin 1"]


def test_the_host_corrects_ap():
    game = totals(delve([hero("Ann"), hero("Bo", 1)]), 20, 16)
    assert game.edit("set", "Ann", resource="potions", amount=2).activations() == ["Ann"]
    assert game.edit("set", "Ann", resource="ap", amount=12).asked == ["Bo"]
    game.answer("pass").edit("set", "Bo", resource="ap", amount=30)
    assert game.asked == ["Ann"]
    assert game.answer("move:1,0").asked == ["Bo"]


def test_those_who_delay_come_back_by_ap_when_nobody_else_is_left():
    game = totals(delve([hero("Ann"), hero("Bo", 1)], [monster(value=5)]), 20, 18)
    game.edit("delay", "Ann").edit("delay", "Bo").answer("pass", "move:5,0", "move:5,1", "pass", "pass")
    assert game.activations() == ["Ann", "Bo", "Goblin", "Ann", "Bo", "Ann", "Bo"]


def test_a_hidden_group_is_not_on_the_players_board():
    game = totals(delve([hero("Ann")], [monster(), monster("Lurker", 9, (30, 0), hidden=True)]), 20)
    assert "Lurker" not in str(game.view("Heroes"))
    assert "Lurker" in str(board(game))


@pytest.mark.parametrize(
    ("unit", "rules", "message"),
    [
        ({"ap_modifier": 2}, {}, "only a monster group"),
        ({}, {"weight_table": [[5, -1], [5, -2]]}, "two rows for a load of 5"),
        ({}, {"weight_table": [5, -1]}, r"is \[load, shift in IP\]"),
    ],
)
def test_bad_input_is_named(unit, rules, message):
    with pytest.raises(BadInput, match=message):
        fight("doria", {"Red": [{"name": "Ann", **unit}], "Blue": ["Bo"]}, **rules)


@pytest.mark.parametrize("arena", ["dungeon", "skirmish", "tabletop"])
def test_whoever_acts_has_most_ap(arena):
    draw = random.Random(4)
    sides = {
        side: [{"name": f"Hero {n}", "ip": draw.randint(4, 9)} for n in range(4)]
        + [{"name": f"Beast {n}", "fixed_ap": draw.randint(1, 20), "count": 2} for n in range(2)]
        for side in ("Red", "Blue", "Green")
    }
    game = Script(fight("doria", sides, arena), typed_dice=False)
    for _ in range(150):
        if game.question is None:
            break
        assert ap(game, game.asked[0]) == max(unit.has(AP) for unit in game.table.units) > 0
        game.answer(draw.choice(game.options))
    assert game.table.round > 1


@pytest.mark.parametrize("system", ["doria", "fixed-actions"])
def test_the_starter_is_a_contest_that_ends(system):
    games = simulation(load(system))
    winners = [games.play(1, number).winner for number in range(150)]
    assert winners.count(None) < 3
    assert 30 < winners.count(games.table.sides[0]) < 120
