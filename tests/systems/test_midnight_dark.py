"""Midnight Dark, played through the engine with scripted dice and answers."""

from collections import Counter
from itertools import product

import pytest
from support import EXAMPLES, Script, fight, simulation

from turnsmith.errors import BadInput, IllegalAnswer
from turnsmith.files.scenarios import load
from turnsmith.parts.command_tree import tree_of

SCOUT = [{"name": "Scout", "hp": 99}]
FIRE = "Coordinated fire: re-roll 2 missed attacks"
MARCH = "Forced march: +2 movement"
LOCK = "Target lock: +1 to hit"
SEIZE = "Seize the moment: go first"
RALLY = "Rally: every element sheds 1 fatigue"


def platoon(name="HQ", led=4, rank="platoon", **keys):
    return [{"name": name, "rank": rank, **keys}] + [{"name": f"{name} mech", "count": led, "commander": name}] * bool(
        led
    )


def company():
    return [{"name": "Co", "rank": "company"}, *(unit for name in "ABC" for unit in platoon(name, commander="Co"))]


def game(red, arena="tabletop", blue=SCOUT, hosted=False, **rules):
    return Script(fight("midnight-dark", {"Red": red, "Blue": blue}, arena, heal=0, **rules), hosted=hosted)


def held(script, name, resource):
    return (script.unit(name) or script.side(name)).pool.get(resource, 0)


def tokens(script):
    return [unit.turns + (unit is script.table.active) for unit in script.side("Red").units]


def superiors(script):
    return {unit.name: chq.name for unit, chq in tree_of(script.table).superior.items()}


def check(script, target, *faces):
    return script.answer(target).roll(faces)


def start_play(script):
    """Blue's scout names 1 and takes only that token; Red wins the dice-off."""
    check(script, 1, 2, 1).answer("stop")
    return script.roll(6, 1)


def pass_the_turn(script):
    while script.question.ask in ("act", "next-unit"):
        script.answer("pass" if script.question.ask == "act" else script.options[0])
    return script


@pytest.mark.parametrize(
    ("target", "faces", "expected"),
    [
        *[(10, (2, 8), 1), (10, (2, 7), 0), (10, (11, 11), 2), (10, (12, 12), 4), (10, (12, 12, 10), 5)],
        *[(10, (8, 10), 1), (10, (5, 10), 1), (10, (10, 12), 3), (10, (9, 8, 2, 1), 2)],
        *[(12, (9, 8, 7), 1), (12, (5, 7, 8, 10, 12), 4)],
    ],
)
def test_the_designers_rolls(target, faces, expected):
    rank = ["platoon", "company", "battalion", "battle-group"][len(faces) - 2]
    script = check(game(platoon(rank=rank, led=4 if rank == "platoon" else 5)), target, *faces)
    assert script.events("command-check")[0].get("n", 0) == expected
    assert held(script, "Red", "tokens") == (target if expected else 0)
    assert held(script, "HQ", "bonus-actions") == max(0, expected - 1)


def test_all_144_rolls_of_a_platoon_against_ten():
    script = game(platoon()).answer(10)
    seen = Counter()
    for faces in product(range(1, 13), repeat=2):
        seen[script.roll(faces).events("command-check")[0].get("n", 0)] += 1
        script.game.undo()
    assert [seen[count] for count in range(5)] == [36, 81, 22, 4, 1]


def test_the_worked_company_with_three_bonuses_and_one_order():
    script = game(company()).answer("Co")
    assert len(script.side("Red").units) == 16
    assert sorted(map(int, script.options)) == list(range(1, 33))
    check(script, 10, 12, 12, 10).answer(FIRE, MARCH, LOCK, "A")
    assert sorted(map(int, script.options)) == list(range(1, 11))
    check(script, 10, 8, 10)
    assert script.question.ask == "place-tokens"
    assert held(script, "Red", "tokens") == 20
    assert len(script.table.state["bonuses"][script.side("Red")]) == 3


def test_the_worked_company_with_one_bonus_and_three_orders():
    script = check(game(company()).answer("Co"), 10, 12, 12, 10).answer(LOCK)
    for name, faces in (("A", (8, 10)), ("B", (5, 10)), ("C", (10, 12))):
        check(script.answer(name), 10, *faces)
    script.answer(FIRE, MARCH)
    assert held(script, "Red", "tokens") == 40
    assert len(script.table.state["bonuses"][script.side("Red")]) == 3
    script.answer("evenly")
    assert "Red places 40 tokens, 8 of them surplus" in script.story()
    pass_the_turn(start_play(script))
    assert sum(unit.pool.get("fatigue", 0) for unit in script.side("Red").units) == 8
    assert len(script.activations()) == 41


def test_a_subordinates_chain_finishes_first_and_each_chq_tests_once():
    red = [{"name": "Bn", "rank": "battalion"}, {**company()[0], "commander": "Bn"}, *company()[1:]]
    script = check(game(red).answer("Bn"), 5, 5, 5, 5, 1)
    assert [key for key in script.options if key.startswith("unit:")] == ["unit:Co"]
    check(script.answer("Co"), 5, 5, 5, 5)
    check(script.answer("A"), 5, 5, 5)
    assert script.asked == ["A"]
    assert script.answer("extra").asked == ["Co"]
    assert "unit:A" not in script.options
    assert script.answer("extra").asked == ["Bn"]
    assert "unit:Co" not in script.options
    assert held(script, "Red", "tokens") == 17


def test_a_chq_with_no_bonus_action_starts_no_further_test():
    assert check(game(company()).answer("Co"), 10, 8, 2, 1).question.ask == "place-tokens"


def test_a_failed_test_is_an_empty_turn():
    script = check(game(platoon()), 10, 2, 7)
    assert "Red has no activations this turn" in script.story()
    assert pass_the_turn(start_play(script)).activations() == ["Scout"]


def test_tokens_stay_within_the_openers_command():
    script = check(game(company()).answer("B"), 10, 8, 2).answer("evenly")
    assert tokens(script) == [0] * 6 + [2] * 5 + [0] * 5


def test_tokens_can_be_placed_freely_by_hand():
    script = check(game(platoon()), 5, 4, 1).answer("by-hand", *["HQ mech 4"] * 3, "evenly")
    assert tokens(script) == [1, 1, 0, 0, 3]
    assert held(pass_the_turn(start_play(script)), "HQ mech 4", "fatigue") == 1


def test_the_front_line_can_be_filled_in_one_tap():
    red = [*platoon(led=2, at=[1, 1]), {"name": "Point", "commander": "HQ", "at": [20, 20]}]
    script = game(red, "skirmish", [{"name": "Scout", "at": [21, 20]}])
    assert tokens(check(script, 3, 2, 1).answer("front")) == [1, 0, 0, 2]


def test_sides_alternate_single_actions_after_a_dice_off():
    script = check(game(platoon(led=1)), 3, 2, 1).answer("evenly")
    check(script, 2, 1, 1).roll(2, 5)
    assert pass_the_turn(script).activations() == ["Scout", "HQ", "Scout", "HQ", "HQ mech"]


def test_the_cap_counts_living_elements():
    assert len(game(platoon()).edit("remove", "HQ mech 1").options) == 8


@pytest.mark.parametrize(("reading", "scores"), [("if-reached", [0, 2]), ("always", [1, 2]), ("two-dice", [1, 1])])
def test_each_reading_of_the_twelve(reading, scores):
    scripts = [check(game(company(), twelves=reading).answer("Co"), 20, 12, low, 1) for low in (1, 7)]
    assert [script.events("command-check")[0].get("n", 0) for script in scripts] == scores


@pytest.mark.parametrize(("openers", "expected"), [("one", [2, 2, 0, 0]), ("each", [2, 2, 1, 1])])
def test_independent_chqs(openers, expected):
    script = check(game(platoon("A", 1) + platoon("B", 1), openers=openers).answer("A"), 4, 2, 2).answer("evenly")
    if script.asked == ["B"]:
        check(script, 2, 1, 1).answer("evenly")
    assert script.asked == ["Scout"]
    assert tokens(script) == expected


def overdrawn(**rules):
    """A lone CHQ with five tokens."""
    return check(game(platoon(led=0, hp=9), **rules), 2, 12, 12).answer("extra", "extra", "extra")


def test_surplus_must_be_placed_unless_it_may_be_discarded():
    assert tokens(overdrawn()) == [5]
    assert tokens(overdrawn(surplus="discard").answer("discard")) == [2]
    assert tokens(overdrawn(surplus="discard").answer("evenly")) == [5]


def test_fatigue_stays_exhausts_and_is_shed_by_rest():
    script = pass_the_turn(start_play(overdrawn()))
    assert held(script, "HQ", "fatigue") == 3
    assert "HQ is exhausted" in script.story()
    assert tokens(check(script, 2, 1, 1)) == [1]
    assert "Red lets 1 token go" in script.story()
    assert held(pass_the_turn(start_play(script)), "HQ", "fatigue") == 3


def test_an_element_without_activations_sheds_fatigue():
    script = game(platoon()).edit("set", "HQ", resource="fatigue", amount=3)
    check(script, 4, 2, 2).answer("evenly")
    assert tokens(script) == [0, 1, 1, 1, 1]
    assert held(pass_the_turn(start_play(script)), "HQ", "fatigue") == 2


def test_fatigue_as_damage():
    script = pass_the_turn(start_play(overdrawn(fatigue="damage")))
    assert (script.unit("HQ").hp, held(script, "HQ", "fatigue")) == (6, 0)


def test_an_element_that_delays_keeps_its_tokens_and_still_tires():
    script = start_play(overdrawn()).edit("delay", "HQ")
    assert pass_the_turn(script).activations()[-6:] == ["Scout"] + ["HQ"] * 5
    assert held(script, "HQ", "fatigue") == 3


def with_bonus(bonus, arena="tabletop", **rules):
    return check(game(platoon(led=0), arena, **rules), 1, 1, 1).answer(bonus)


def test_a_bonus_to_hit_lasts_one_turn():
    script = start_play(with_bonus(LOCK)).answer("attack:Scout").roll(3, 6)
    assert script.unit("Scout").hp == 96
    assert not any(pass_the_turn(script).side("Red").pool.values())


def test_a_reroll_saves_a_miss():
    script = start_play(with_bonus(FIRE)).answer("attack:Scout").roll(1).answer("yes").roll(4, 4)
    assert (script.unit("Scout").hp, held(script, "Red", "rerolls")) == (98, 1)


def test_more_movement():
    assert start_play(with_bonus(MARCH, "skirmish")).answer("move:11,12").unit("HQ").x == 11
    with pytest.raises(IllegalAnswer):
        start_play(with_bonus(LOCK, "skirmish")).answer("move:11,12")


def test_going_first_needs_no_dice_off():
    assert check(with_bonus(SEIZE), 1, 2, 1).answer("stop").asked == ["HQ"]


def test_a_rally_sheds_fatigue_before_tokens_are_placed():
    script = game(platoon(led=0)).edit("set", "HQ", resource="fatigue", amount=3)
    assert tokens(check(script, 2, 2, 2).answer(RALLY)) == [2]


def test_the_menu_is_data_with_limits():
    menu = [{"name": "Spotters {n}", "effect": "hit", "amount": 2, "limit": 1}]
    script = check(game(platoon(), bonuses=menu), 5, 12, 12).answer("Spotters {n}: +2 to hit")
    assert held(script, "Red", "hit-bonus") == 2
    assert script.options == ["extra", "stop"]
    assert "HQ calls Spotters {n}: the force hits more easily" in script.story()


def test_min_tokens_cures_an_empty_turn():
    assert tokens(check(game(platoon(), min_tokens=3), 10, 2, 7).answer("evenly")) == [1, 1, 1, 0, 0]
    assert held(check(game(platoon(), min_tokens=3), 10, 2, 8), "Red", "tokens") == 10


def test_fixed_tokens_need_no_test():
    script = game(company(), tokens="fixed").answer("Co")
    assert (script.question.ask, held(script, "Red", "tokens")) == ("place-tokens", 6 + 3 * 4)


def test_a_dead_chqs_subordinates_pass_up_then_across_and_then_one_element_tests():
    script = game(company()).edit("remove", "A")
    assert superiors(script)["A mech 1"] == "Co"
    script.edit("remove", "Co")
    assert {superiors(script)[name] for name in ("C", "A mech 1")} == {"B"}
    script.edit("remove", "B").edit("remove", "C")
    assert superiors(script) == {}
    assert not script.table.over
    assert script.question.prompts[0].text == "What target does A mech 1 name? It rolls d12."
    assert len(script.options) == 24
    assert sum(tokens(check(script, 11, 11).answer("evenly"))) == 11


def test_the_pool_outlives_an_opener_removed_in_mid_chain():
    script = check(game(company()).answer("Co"), 10, 12, 12, 10).answer("A").edit("remove", "Co")
    assert sum(tokens(check(script, 10, 8, 2).answer("evenly"))) == 20


def test_newcomers_take_a_place_in_the_tree_or_are_refused():
    script = game(company(), hosted=True).edit("remove", "B mech 1")
    script.edit("add", "Red", unit={"name": "Relief"}).edit("add", "Red", unit={"name": "Spare"})
    assert (superiors(script)["Relief"], superiors(script)["Spare"]) == ("B", "Co")
    with pytest.raises(IllegalAnswer, match="a platoon of 6"):
        script.edit("add", "Red", unit={"name": "Sixth", "commander": "A"})
    assert script.unit("Relief").turns == 0
    assert script.edit("command", command="give-token", target="unit:Relief").unit("Relief").turns == 1


def test_copies_of_a_chq_share_their_subordinates_in_blocks():
    red = [{"name": "HQ", "rank": "platoon", "count": 2}, {"name": "M", "count": 5, "commander": "hq"}]
    assert list(superiors(game(red)).values()) == ["HQ 1"] * 3 + ["HQ 2"] * 2


def test_a_force_with_no_chq_rallies_to_a_new_one():
    script = game(platoon(led=2), hosted=True).edit("remove", "HQ")
    script.edit("add", "Red", unit={"name": "New", "rank": "platoon"})
    assert superiors(script) == {"HQ mech 1": "New", "HQ mech 2": "New"}


@pytest.mark.parametrize(
    ("size", "ranks"), [(1, [1]), (5, [1]), (7, [2, 1]), (16, [3, 1]), (49, [9, 3, 1]), (99, [18, 6, 2, 1])]
)
def test_a_side_without_ranks_gets_a_full_tree(size, ranks):
    scenario = fight("midnight-dark", {"Red": [{"name": "Mech", "count": size}], "Blue": platoon()})
    assert len(scenario.warnings) == 1
    assert "Red has no ranks" in scenario.warnings[0]
    script = Script(scenario)
    tree, red = tree_of(script.table), script.side("Red")
    assert [count for _, count in sorted(Counter(tree.rank[chq] for chq in tree.chqs(red)).items())] == ranks
    assert len(tree.command(red.units[0])) == size


@pytest.mark.parametrize(
    ("red", "message"),
    [
        (platoon("A", 0, commander="B") + platoon("B", 0, "company", commander="A"), "cycle: B answers to A, which"),
        (platoon(commander="HQ"), "cycle: HQ answers to HQ"),
        (platoon(led=5), "HQ would lead 5 others, a platoon of 6"),
        ([*platoon(), "Stray"], "Stray has no commander, and every platoon of Red is full"),
        ([*platoon("Alpha"), {"name": "X", "commander": "Alpah"}], "no such unit. Did you mean 'Alpha'"),
        ([*platoon(), {"name": "X", "commander": "Scout"}], "Red has no such unit"),
        (["A", {"name": "X", "commander": "A"}], "A, which is no CHQ"),
        (platoon("A", 0) + platoon("B", 0, "company", commander="A"), "must outrank"),
        (platoon(rank="platon"), "Did you mean 'platoon'"),
    ],
)
def test_bad_trees_are_named_plainly(red, message):
    with pytest.raises(BadInput, match=message):
        game(red)


@pytest.mark.parametrize(
    ("menu", "message"),
    [
        ("hit", "must be a list"),
        ([{"effect": "hti"}], "bonus 1: effect cannot be"),
        ([{"effect": "hit", "amont": 1}], "Did you mean 'amount'"),
        ([{"effect": "hit"}, {"effect": "hit"}], "bonus 2: another bonus has the same name"),
    ],
)
def test_bad_menus_are_named_plainly(menu, message):
    with pytest.raises(BadInput, match=message):
        game(platoon(), bonuses=menu)


def test_the_panel_is_the_command_tree_with_tokens_and_fatigue():
    script = game(company()).edit("set", "A mech 1", resource="fatigue", amount=3)
    check(script.answer("A"), 10, 8, 2).answer("evenly")
    panel = next(panel for panel in script.view("Red")["panels"] if panel["title"] == "Red command")
    assert panel["kind"] == "tree"
    assert [(row["label"], row["depth"], row["value"], row["tags"]) for row in panel["rows"][:3]] == [
        ("Co", 0, 0, ["company"]),
        ("A", 1, 3, ["platoon"]),
        ("A mech 1", 2, 1, ["fatigue 3", "exhausted"]),
    ]


def test_the_big_battle_has_two_hundred_a_side_in_one_command():
    scenario = load(EXAMPLES / "big-battle.toml", arena="tabletop", rules={"max_rounds": 1})
    table = simulation(scenario).play(1, 0)
    assert Counter(unit.side.name for unit in table.roster) == {"Red": 200, "Blue": 200}
    assert sum(unit.hp for unit in table.units) < 1200


@pytest.mark.parametrize(("rules", "cap"), [({}, 10), ({"target_cap": 3}, 15)])
def test_the_cap_on_the_target_is_an_option(rules, cap):
    assert max(map(int, game(platoon(), **rules).options)) == cap


@pytest.mark.parametrize(("adds", "bonus_actions"), [(0, 2), (1, 4), (2, 6)])
def test_the_rating_and_what_a_twelve_adds_are_options(adds, bonus_actions):
    script = check(game(platoon(), platoon_rating=3, twelve_adds=adds), 10, 12, 12, 10)
    assert held(script, "HQ", "bonus-actions") == bonus_actions


def test_at_a_real_table_a_reroll_is_marked_off_by_hand():
    script = check(game(platoon(), hosted=True), 10, 11, 11).answer(FIRE)
    script.game.edit({"edit": "command", "command": "use-reroll", "target": "side:Red"})
    assert held(script, "Red", "rerolls") == 1
