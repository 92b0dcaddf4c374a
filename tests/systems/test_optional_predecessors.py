"""Killshot and the two rolled drafts, played through the engine with scripted dice."""

from support import Script, fight

from turnsmith.files.scenarios import load


def order(game):
    return [team.name for team in game.table.order if team.alive]


def entries(game):
    return [[unit.name for unit in team.units] for team in game.table.order if team.alive]


def finish_series(game):
    series = game.table.round
    while game.table.round == series:
        game.answer("pass" if game.question.kind == "action" else game.options[0])
    return game


def ambush(guard=0, assassin=0):
    sides = {"Killers": [{"name": "Kit", "trigger": assassin}], "Guards": [{"name": "Gus", "trigger": guard}]}
    return fight("killshot", sides)


def test_the_assassins_go_first_wherever_they_are_listed():
    data = ambush().to_data()
    assert order(Script(load(data))) == ["Killers", "Guards"]
    data["sides"][1]["assassins"] = True
    assert order(Script(load(data))) == ["Guards", "Killers"]


def test_a_trigger_goes_before_the_assassins_once():
    game = Script(ambush(guard=1))
    assert order(game) == ["Guards", "Killers"]
    assert order(finish_series(game)) == ["Killers", "Guards"]
    assert order(finish_series(game)) == ["Killers", "Guards"]
    assert len(game.events("trigger")) == 1


def test_a_trigger_against_a_trigger_fires_first():
    assert order(Script(ambush(guard=1, assassin=2))) == ["Killers", "Guards"]
    game = Script(load("killshot"))
    assert order(game) == ["Lookout", "Bodyguard", "Assassins", "Guards"]
    assert [event["text"] for event in game.events("trigger")] == [
        "Lookout springs a trigger set against Bodyguard",
        "Bodyguard springs a trigger set against Assassins",
    ]


def test_a_newcomer_stays_last_once_the_triggers_are_spent():
    game = Script(ambush(guard=1)).edit("add", "Killers", unit={"name": "Late"})
    assert order(finish_series(game)) == ["Killers", "Guards", "Late"]


def test_check_names_a_trigger_with_nothing_to_fire_against():
    assert "Trigger 2 of Gus never fires, because no enemy has a trigger 1" in ambush(guard=2).warnings[0]
    assert "one of the assassins" in ambush(assassin=1).warnings[0]
    assert not ambush(guard=1).warnings


def brawl(heroes=("Ann",), thugs=12, **rules):
    sides = {"Heroes": list(heroes), "Thugs": [{"name": "Thug", "count": thugs, "thug": True}]}
    return Script(fight("optional-rolled", sides, **rules))


def test_twelve_thugs_cost_twelve_rolls_or_one_as_a_team():
    for game, rolls in [(brawl().roll(10, *[5] * 11, 11), 12), (brawl(thug_rolls="team").roll(10, 11), 1)]:
        assert len([event for event in game.events("roll") if "Thug" in event["who"]]) == rolls
        assert order(game) == ["Thugs", "Heroes"]


def test_the_roll_is_a_d20_and_the_focus_d12s_all_exploding():
    game = brawl([{"name": "Ann", "focus": {"body": 2}}], 1)
    assert "d20!+2d12!" in game.question.prompts[0].text
    game.roll((20, 1, 12, 12, 2, 3), (20, 20, 9))
    assert [event["n"] for event in game.events("best-roll")] == [50, 49]
    changed = brawl([{"name": "Ann", "focus": {"mind": 2}}], 1, stat="mind", base_die="d10", focus_die="d4")
    assert "d10+2d4" in changed.question.prompts[0].text


def test_ties_between_teams_roll_again():
    assert order(brawl(thugs=1).roll(7, 7, 4, 4, 2, 15)) == ["Thugs", "Heroes"]


def parted(**rules):
    return brawl(["Ann", "Amy", "Abe", "Art"], thug_rolls="team", **rules).roll(18, 3, 15, 6, 10)


def test_two_heroes_above_the_thugs_and_two_below_make_three_entries():
    assert order(parted()) == ["Heroes", "Thugs"]
    above, thugs, below = entries(parted(split_teams=True))
    assert (above, len(thugs), below) == (["Ann", "Abe"], 12, ["Amy", "Art"])


def test_an_allys_roll_does_not_split_a_team():
    heroes = ["Ann", {"name": "Dog", "team": "Pets"}, "Amy"]
    assert order(brawl(heroes, 1, split_teams=True).roll(18, 10, 14, 2)) == ["Heroes", "Pets", "Thugs"]


def test_a_split_team_may_merge_at_the_next_series():
    def merged(answer, **rules):
        game = finish_series(parted(split_teams=True, **rules))
        assert game.question.ask == "merge"
        return order(game.answer(answer))

    assert merged("no") == ["Heroes", "Thugs", "Heroes (2)"]
    assert merged("yes") == ["Heroes", "Thugs"]
    assert merged("yes", merge_place="later") == ["Thugs", "Heroes"]


def test_a_new_scene_makes_teams_whole_and_rolls_again():
    game = parted(split_teams=True).edit("command", command="new-scene", target="mind").roll(1, 2, 3, 4, 10)
    assert order(game) == ["Thugs", "Heroes"]


def team_roll(**rules):
    heroes = ["Amy", {"name": "Ann", "focus": {"body": 1}}, "Abe"]
    return Script(fight("optional-team-roll", {"Heroes": heroes, "Thugs": ["Thug"]}, **rules))


def test_a_team_makes_one_roll_and_each_helper_adds_a_die():
    game = team_roll()
    assert "Ann rolls d20!+d12!+2d6 for Heroes" in game.story()
    assert entries(game.roll((5, 4, 1, 2), 11)) == [["Amy", "Ann", "Abe"], ["Thug"]]
    assert [row["value"] for row in game.view(host=True)["panels"][0]["rows"]] == [12, 11]
    assert len(finish_series(game).events("roll")) == 2
    assert order(team_roll(helper_die="0").roll((5, 4), 11)) == ["Thugs", "Heroes"]


def test_tied_team_rolls_are_made_again():
    assert order(team_roll().roll((5, 4, 1, 1), 11, (1, 1, 1, 1), 19)) == ["Thugs", "Heroes"]
