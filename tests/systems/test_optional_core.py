"""Optional Core, played through the engine with scripted answers."""

import pytest
from support import Script, fight, simulation

from turnsmith.errors import BadInput, IllegalAnswer
from turnsmith.files.scenarios import load
from turnsmith.parts.focus_trained import TRAINED_DICE, dice_left


def fighter(name, body=1, dice=0, **keys):
    trained = [{"name": "Agility", "dice": dice, "stats": ["body"]}] if dice else []
    return {"name": name, "focus": {"body": body}, "trained": trained, "hp": 9, **keys}


def play(sides, hosted=False, **rules):
    return Script(fight("optional-core", sides, arena="skirmish", reach=50, **rules), hosted=hosted)


def duel(ann=3, bob=3, **rules):
    return play({"Red": [fighter("Ann", dice=ann)], "Blue": [fighter("Bob", dice=bob)]}, **rules)


def trio(**rules):
    sides = {"Red": [fighter("Ann", 3), fighter("Amy")], "Blue": [fighter("Bob", 2)], "Green": [fighter("Gil")]}
    return play(sides, **rules)


def order(game):
    return [team.name for team in game.table.order if team.alive]


def dice(game, *names):
    return [game.unit(name).has(TRAINED_DICE) for name in names]


def command(game, key, target):
    return game.edit("command", command=key, target=target)


def finish_series(game):
    series = game.table.round
    while game.table.round == series:
        game.answer("pass" if game.question.kind == "action" else game.options[0])
    return game


def panel(game, title, *players, host=True):
    return next(shown for shown in game.view(*players, host=host)["panels"] if shown["title"].startswith(title))


def designers_example():
    game = Script(load("optional-core"))
    assert game.asked == ["Villain"]
    game.answer("Raise to 2", "Agility", "Agility")
    assert game.asked == ["Heroes"]
    game.answer("Match at 2", "accept", "accept", "Acrobatics", "Acrobatics")
    assert (game.asked, game.options) == (["Villain"], ["(pass, 2)", "(raise, 3)"])
    return game.answer("Raise to 3")


def test_the_designers_example():
    game = designers_example()
    # Cole has only Diplomacy left, so the heroes cannot answer; the Director orders the thugs.
    assert dice_left(game.table, game.unit("Cole")) == {"Diplomacy": 2}
    assert (game.question.ask, game.asked) == ("who-goes-first", ["Director"])
    game.answer("Thugs")
    assert order(game) == ["Villain", "Heroes", "Thugs", "Goons"]
    assert [len(team.units) for team in game.table.order] == [1, 3, 8, 8]
    assert "Villain sacrifices 1d6 from Firearms" in game.story()
    assert not game.events("roll")
    assert game.activations() == ["Villain"]


def test_the_examples_dice_stay_lost_until_the_next_scene():
    game = designers_example().answer("Thugs")
    names = ("Villain", "Ash", "Bryn", "Cole")
    finish_series(game)
    assert dice(game, *names) == [3 - 3, 3 - 2, 5 - 2, 4 - 2]
    assert order(game) == ["Villain", "Heroes", "Thugs", "Goons"]
    command(game, "new-scene", "sense").answer("Goons")
    assert dice(game, *names) == [3, 3, 5, 4]
    assert order(game) == ["Heroes", "Villain", "Goons", "Thugs"]


@pytest.mark.parametrize(("stat", "first"), [("body", "Red"), ("mind", "Blue")])
def test_the_scenes_stat_ranks_the_teams(stat, first):
    sides = {"Red": [fighter("Ann", 2)], "Blue": [{"name": "Bob", "focus": {"body": 1, "mind": 1}}]}
    assert order(play(sides, stat=stat))[0] == first


def test_fewer_focus_dice_cannot_buy_a_way_up():
    game = play({"Red": [fighter("Ann", 1, dice=9)], "Blue": [fighter("Bob", 2)]})
    assert (order(game), game.question.kind, dice(game, "Ann")) == (["Blue", "Red"], "action", [9])


def test_the_primary_is_the_best_unless_named():
    def sides(**keys):
        return {"Red": [fighter("Amy", 1, **keys), fighter("Ann", 3)], "Blue": [fighter("Bob", 2)]}

    assert order(play(sides(primary=True))) == ["Blue", "Red"]
    game = command(play(sides()), "name-primary", "unit:Amy")
    assert order(game) == ["Red", "Blue"]
    assert order(command(game, "new-scene", "body")) == ["Blue", "Red"]


def test_bids_compare_per_member_and_the_poorest_caps_the_team():
    game = play({"Red": [fighter("Ann", dice=5), fighter("Amy", dice=2)], "Blue": [fighter("Bob", dice=3)]})
    assert game.options == ["(pass, 0)", "(raise, 1)", "(raise, 2)"]
    game.answer("Raise to 2", "Raise to 3")
    assert order(game) == ["Blue", "Red"]
    assert dice(game, "Ann", "Amy", "Bob") == [3, 0, 0]


def test_bidding_ends_only_when_all_pass_in_a_row():
    game = duel().answer("Pass", "Raise to 1", "Match at 1", "Pass")
    assert (game.question.ask, game.asked) == ("bid", ["Red"])
    game.answer("Pass")
    assert (order(game), dice(game, "Ann", "Bob")) == (["Red", "Blue"], [2, 2])
    assert len(game.events("tie-stands")) == 1


def test_a_standing_tie_goes_to_the_director_or_listed_order_or_a_dice_off():
    assert order(duel(0, 0)) == ["Red", "Blue"]
    assert order(duel(0, 0, standing_tie="dice-off").roll(3, 3, 2, 5)) == ["Blue", "Red"]
    hosted = duel(0, 0, hosted=True)
    assert (hosted.question.ask, hosted.asked) == ("settle-tie", ["Host"])
    assert order(hosted.answer("Blue")) == ["Blue", "Red"]


def test_the_directors_side_opens():
    data = duel().game.scenario.to_data()
    assert Script(load(data)).asked == ["Red"]
    data["sides"][1]["director"] = True
    assert Script(load(data)).asked == ["Blue"]


def test_three_teams_hold_one_auction_and_a_pass_from_behind_is_final():
    game = play({name: [fighter(name[0], dice=4)] for name in ("Red", "Blue", "Green")})
    game.answer("Raise to 1", "Pass", "Raise to 2", "Match at 2")
    assert game.asked == ["Green"]
    game.answer("Raise to 3", "Pass")
    assert (order(game), dice(game, "G", "R", "B")) == (["Green", "Red", "Blue"], [1, 2, 4])


def test_ties_below_first_place_negotiate_too():
    game = play({"Red": [fighter("R", 2, 3)], "Blue": [fighter("B", 1, 3)], "Green": [fighter("G", 1, 3)]})
    assert order(game.answer("Pass", "Raise to 1", "Pass")) == ["Red", "Green", "Blue"]


def test_one_controllers_teams_are_ordered_without_bidding_but_two_players_bid():
    def sides(player):
        red = [fighter("Ann", 2, 3, team="Van"), fighter("Amy", 2, 3, team="Rear", player=player)]
        return {"Red": red, "Blue": [fighter("Bob")]}

    assert order(play(sides("")).answer("Rear")) == ["Rear", "Van", "Blue"]
    assert play(sides("Second")).question.ask == "bid"


def party():
    red = [fighter(name, dice=4, player=name) for name in ("Ann", "Amy", "Abe")]
    return play({"Red": red, "Blue": [fighter("Bob", dice=4)]})


def test_a_refusal_caps_the_team_and_nobody_pays():
    game = party().answer("Raise to 2", "accept")
    assert game.asked == ["Abe"]
    game.answer("refuse")
    assert (game.asked, dice(game, "Ann", "Amy", "Abe")) == (["Blue"], [4, 4, 4])
    assert order(game.answer("Raise to 1")) == ["Blue", "Red"]


def test_a_member_may_name_a_lower_cap():
    game = party().answer("Raise to 3", "Refuse, but go as far as 1")
    assert (game.asked, game.options) == (["Red"], ["(pass, 0)", "(raise, 1)"])


def test_each_player_picks_the_sources_and_may_spend_part_of_one():
    trained = [{"name": name, "dice": 2, "stats": [stat]} for name, stat in [("Run", "body"), ("Talk", "mind")]]
    trained.append({"name": "Jump", "dice": 2, "stats": ["body", "mind"]})
    game = play({"Red": [fighter("Ann", trained=trained)], "Blue": [fighter("Bob")]}).answer("Raise to 2")
    assert game.options == ["Run", "Jump"]
    game.answer("Jump", "Run")
    assert dice_left(game.table, game.unit("Ann")) == {"Run": 1, "Talk": 2, "Jump": 1}


def test_the_director_overrules_what_a_source_suits():
    talk = [{"name": "Diplomacy", "dice": 1, "stats": ["mind"]}]
    game = play({"Red": [fighter("Ann", dice=1)], "Blue": [fighter("Bob", trained=talk)]})
    command(game, "overrule", "(Diplomacy, body, yes)")
    command(game, "overrule", "(Agility, body, no)")
    assert order(game.answer("Raise to 1")) == ["Blue", "Red"]


def test_a_die_used_in_play_cannot_be_bid_and_its_owner_may_spend_it():
    game = duel(2, 2)
    offered = {shown["key"]: shown["targets"] for shown in game.view("Red")["commands"]}
    assert offered == {"spend-die": [{"key": "(unit:Ann, Agility)", "label": "Ann: Agility"}]}
    assert command(game, "spend-die", "(unit:Ann, Agility)").options == ["(pass, 0)", "(raise, 1)"]


def test_the_hosts_total_has_the_last_word():
    game = duel(1, 1).edit("set", "Ann", resource="trained", amount=3)
    assert game.options[-1] == "(raise, 3)"
    assert game.edit("set", "Ann", resource="trained", amount=0).asked == ["Blue"]


def test_a_bid_that_can_no_longer_be_paid_is_not_made():
    game = party().answer("Raise to 4", "accept").edit("set", "Amy", resource="trained", amount=1)
    assert (game.asked, game.options, dice(game, "Ann")) == (["Red"], ["(pass, 0)", "(raise, 1)"], [4])


def test_a_fallen_leaders_bid_need_not_be_beaten():
    game = play({name: [fighter(name[0], dice=4)] for name in ("Red", "Blue", "Green")}).answer("Raise to 3")
    game.edit("remove", "R")
    assert (game.asked, game.options[1]) == (["Blue"], "(raise, 1)")


def test_nobody_bids_on_alone_once_the_last_rival_has_fallen():
    game = play({"Red": [fighter("R", 2, 3)], "Blue": [fighter("B", 2, 3)], "Green": [fighter("G")]})
    assert order(game.answer("Raise to 1").edit("remove", "R")) == ["Blue", "Green"]


def test_a_new_scene_in_mid_auction_gives_the_dice_back():
    game = command(duel().answer("Raise to 2"), "new-scene", "body")
    assert (game.asked, dice(game, "Ann"), game.table.round) == (["Red"], [3], 1)


def test_the_edge_passes_down_and_the_order_holds_when_the_primary_falls():
    game = trio().answer("Amy", "pass", "pass", "pass", "pass")
    assert game.activations() == ["Amy", "Ann", "Bob", "Gil"]
    assert order(finish_series(game.edit("remove", "Ann"))) == ["Red", "Blue", "Green"]


def test_the_director_hands_over_the_edge_and_nobody_loses_a_turn():
    game = command(trio().answer("Ann", "pass"), "hand-edge", "team:2:Green")
    assert game.asked == ["Gil"]
    game.answer("pass")
    with pytest.raises(IllegalAnswer):
        command(game, "hand-edge", "team:2:Green")
    finish_series(game)
    assert [event["who"] for event in game.events("decision") if event["who"].startswith("unit")] == [
        f"unit:{name}" for name in ("Ann", "Gil", "Amy", "Bob")
    ]
    assert order(game) == ["Red", "Blue", "Green"]


def test_splits_and_merges_wait_for_the_next_series():
    game = command(trio(), "split", "unit:Amy")
    assert order(game) == ["Red", "Blue", "Green"]
    assert order(finish_series(game)) == ["Red", "Red (2)", "Blue", "Green"]
    command(game, "merge", "(team:0:Red, team:0:Red (2))")
    assert len(order(game)) == 4
    assert order(finish_series(game)) == ["Red (2)", "Blue", "Green"]
    assert [unit.name for unit in game.table.order[0].units] == ["Ann", "Amy"]


def test_a_newcomer_goes_last_from_the_next_series():
    game = trio().edit("add", "Red", unit=fighter("Ace", 9))
    finish_series(game)
    assert "Ace" not in game.activations()
    assert order(game) == ["Red", "Blue", "Green", "Ace"]
    assert finish_series(game).activations()[-1] == "Ace"


def test_a_newcomer_that_names_a_team_acts_with_it():
    game = finish_series(trio().edit("add", "Blue", unit=fighter("Ben", team="Blue")))
    assert finish_series(game).activations()[4:] == ["Ann", "Amy", "Bob", "Ben", "Gil"]


def test_a_scene_of_fixed_length_brings_a_new_auction():
    def third_series(**rules):
        return finish_series(finish_series(duel(**rules).answer("Raise to 1", "Pass")))

    lasting, short = third_series(), third_series(scene_length=2)
    assert (lasting.question.kind, dice(lasting, "Ann")) == ("action", [2])
    assert (short.question.ask, dice(short, "Ann"), len(short.events("scene"))) == ("bid", [3], 2)


def missed(ann, **rules):
    return play({"Red": [fighter("Ann", 2, ann)], "Blue": [fighter("Bob")]}, **rules).answer("attack:Bob").roll(1)


def test_a_kept_die_buys_one_reroll():
    game = missed(2).answer("yes").roll(6, 6)
    assert (game.unit("Bob").hp, dice(game, "Ann")) == (6, [1])
    twice = missed(2).answer("yes").roll(1)
    assert (twice.question.kind, dice(twice, "Ann")) == ("action", [1])
    assert dice(missed(2).answer("no"), "Ann") == [2]


def test_the_reroll_can_be_priced_or_switched_off():
    assert dice(missed(3, reroll_cost=2).answer("yes"), "Ann") == [1]
    assert missed(1, reroll_cost=2).question.kind == "action"
    assert missed(2, rerolls=False).question.kind == "action"


def test_a_sacrificed_die_buys_no_reroll():
    assert duel(1, 0).answer("Raise to 1", "attack:Bob").roll(1).question.kind == "action"


def test_the_panels_show_bids_dice_and_the_edge():
    game = Script(load("optional-core")).answer("Raise to 2", "Agility", "Firearms")
    bids = [(row["label"], row["value"], row["state"], row["note"]) for row in panel(game, "Bids")["rows"]]
    assert bids == [("Villain", 2, "", "can go to 3"), ("Heroes", 0, "now", "can go to 2")]
    notes = {row["label"]: row["note"] for row in panel(game, "Trained")["rows"]}
    assert (notes["Villain"], notes["Cole"]) == ("Agility 1", "Brawling 2, (Diplomacy 2)")
    rows = panel(game.answer("Pass", "Thugs"), "Tracker: Body")["rows"]
    assert [(row["value"], row["tags"]) for row in rows] == [(2, ["Edge"]), (2, []), (1, []), (1, [])]
    assert rows[2]["note"] == "8 × Thug"


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"trained": [{"name": "Agility", "stats": ["bodi"]}]}, "'Agility' names the stat 'bodi'.*mean 'body'"),
        ({"trained": [{"name": "Agility"}]}, "'Agility' must list the stats"),
        ({"trained": [{"name": "Agility", "die": 2, "stats": []}]}, "unknown key 'die'.*mean 'dice'"),
        ({"trained": [{"name": "Agility", "dice": -1, "stats": []}]}, "dice of .*'Agility' must be a whole number"),
        ({"trained": [{"name": "Run", "stats": []}, {"name": "run", "stats": []}]}, "lists 'run' twice"),
        ({"trained": [{"dice": 2, "stats": []}]}, "source 1 needs a name"),
        ({"trained": ["Agility"]}, "source 1 must be a table"),
        ({"trained": 2}, "trained must be a list"),
        ({"focus": {"speed": 2}}, "focus names the stat 'speed'.*mean 'body'"),
        ({"focus": {"luck": 2}}, "focus names the stat 'luck'.*body, sense, mind"),
        ({"focus": {"body": 1.5}}, "focus in body must be a whole number"),
        ({"focus": 2}, "focus must give dice for each stat"),
    ],
)
def test_bad_input_is_named_plainly(keys, told):
    with pytest.raises(BadInput, match=r"side 1 \(Red\): unit 1 \(Ann\): .*" + told):
        fight("optional-core", {"Red": [{"name": "Ann", **keys}], "Blue": ["Bob"]})


def test_check_warns_when_defaults_make_every_team_tie():
    (warning,) = load("dagger-lords", system="optional-core").warnings
    assert "Every Team ties" in warning and "listed order decides" in warning
    assert not load("optional-core").warnings
    assert not duel().game.scenario.warnings


@pytest.mark.parametrize("name", ["optional-core", "killshot", "optional-rolled", "optional-team-roll"])
def test_the_starters_are_fair_fights_that_end(name):
    games = simulation(load(name))
    winners = [getattr(games.play(7, number).winner, "index", None) for number in range(60)]
    assert winners.count(None) <= 1
    assert min(winners.count(0), winners.count(1)) >= 10
