import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Script, fight, simulation

from turnsmith.engine.checkpoint import freeze
from turnsmith.engine.views import Viewer, view
from turnsmith.errors import IllegalAnswer
from turnsmith.files.journals import header_of, parse_journal, resume_game, start_game, to_lines
from turnsmith.files.scenarios import load
from turnsmith.systems.dagger_lords import RP

seeded = settings(derandomize=True, max_examples=8, deadline=None, database=None)
seeds = st.integers(0, 2**32)
RULINGS = st.fixed_dictionaries(
    {
        "wagers": st.sampled_from(["sealed", "open", "after-roll"]),
        "wager_lifts": st.sampled_from(["gang", "model"]),
        "resolve": st.sampled_from(["latest", "earliest"]),
        "top_up": st.sampled_from(["add", "full", "reset"]),
        "interrupt_attacks": st.booleans(),
        "repeat_interrupts": st.booleans(),
        "attack_rp": st.integers(0, 1),
        "reflex": st.integers(1, 3),
    }
)
HOST = Viewer(["player:Red", "player:Blue"], host=True)


def answer_at_random(game, luck):
    question = game.question
    unanswered = [prompt for prompt in question.prompts if prompt.given is None]
    if question.kind == "window" and (not unanswered or luck.random() < 0.6):
        game.answer("host", "close")
    else:
        prompt = luck.choice(unanswered)
        game.answer(prompt.who.id, luck.choice(prompt.options)[0])


def state_of(game):
    shown = view(game, HOST, events=10_000)
    if shown["question"]:
        del shown["question"]["id"]
    return shown, freeze(game.table).key, json.dumps(game.records)


def reopened(game):
    return resume_game(parse_journal(to_lines([header_of(game), *game.records]), "a journal"))


@seeded
@given(seeds, RULINGS)
def test_rp_and_hp_stay_in_bounds(seed, rules):
    ghouls = {"Red": [{"name": "A", "count": 2, "power": "ghoul"}], "Blue": [{"name": "B", "count": 2}]}
    game = start_game(fight("dagger-lords", ghouls, start_radius=2, **rules), ["player:Red", "player:Blue"], seed=seed)
    luck = random.Random(seed)
    for _ in range(150):
        if game.question is None:
            break
        answer_at_random(game, luck)
        for unit in game.table.units:
            assert 0 <= unit.has(RP) <= rules["reflex"]
            assert 1 <= unit.hp <= 3


@seeded
@given(seeds, RULINGS, st.booleans())
def test_undo_redo_and_resume_give_the_identical_state(seed, rules, typed):
    scenario = load("dagger-lords", units=2, rules={**rules, "start_radius": 3})
    game = start_game(scenario, ["player:Red"], seed=seed, typed_dice=typed)
    luck = random.Random(seed)
    for _ in range(16):
        if game.question is None:
            break
        before, twin, dice = state_of(game), reopened(game), luck.getstate()
        answer_at_random(game, luck)
        after = state_of(game)
        luck.setstate(dice)
        answer_at_random(twin, luck)
        assert state_of(twin) == after
        game.undo()
        assert state_of(game) == before
        game.redo()
        assert state_of(game) == after


@seeded
@given(st.lists(st.integers(0, 3) | st.none(), min_size=2, max_size=2))
def test_a_view_is_the_same_whatever_others_have_sealed(wagers):
    untouched, game = (Script(load("dagger-lords", sides=3), hosted=True) for _ in range(2))
    for gang, wager in zip(["Blue", "Green"], wagers, strict=True):
        if wager is not None:
            game.answer(wager, who=gang)
    assert game.view("Red") == untouched.view("Red")
    assert game.view() == untouched.view()
    assert [prompt["given"] for prompt in game.view("Red", host=True)["question"]["prompts"]] == [None] * 3
    assert game.game.open_records() == untouched.game.records


@pytest.mark.parametrize("bot", ["tactician", "random", "search:budget=8"])
def test_a_live_game_of_bots_is_that_game_of_the_playtest(bot):
    scenario = load("dagger-lords", bots=bot, units=2, rules={"max_rounds": 4})
    told = start_game(scenario, seed=5, number=17).table
    played = simulation(scenario).play(5, 17)
    assert [(unit.hp, unit.x, unit.y) for unit in told.units] == [(unit.hp, unit.x, unit.y) for unit in played.units]
    assert (told.round, str(told.winner)) == (played.round, str(played.winner))


@pytest.mark.parametrize(
    ("who", "key", "cause"),
    [("side:Red", "4", "not an option"), ("unit:Red Cutthroat 1", "1", "is asking Red, Blue")],
)
def test_an_illegal_answer_is_named_and_changes_nothing(who, key, cause):
    game = Script(load("dagger-lords")).game
    before = state_of(game), game.question_id
    with pytest.raises(IllegalAnswer, match=cause):
        game.answer(who, key)
    assert (state_of(game), game.question_id) == before


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("7 1", "cannot show 7"), ("3", "more faces"), ("1 2 3", "takes 2"), ("=13", "cannot total"), ("x", "not a roll")],
)
def test_impossible_dice_are_refused(typed, cause):
    game = Script(load("dagger-lords")).answer(0, 0)
    with pytest.raises(IllegalAnswer, match=cause):
        game.answer(typed)


def test_a_sealed_answer_made_illegal_is_asked_again_and_others_stand():
    game = Script(load("dagger-lords", sides=3)).answer(3, 1).edit("remove", "Red Cutthroat 1")
    assert [prompt.given for prompt in game.question.prompts] == [None, "1", None]
    assert game.options == ["0", "1", "2"]


def test_a_player_may_take_back_an_answer_only_until_dice_or_a_secret_show():
    game = Script(load("dagger-lords"), typed_dice=False).answer(2)
    game.game.take_back("player:Red")
    game.answer(0, 0)
    assert not game.game.can_take_back("player:Blue")
    first = game.question.prompts[0].who.player.id
    game.answer(game.options[1])
    assert [game.game.can_take_back(player.id) for player in game.table.players].count(True) == 1
    game.game.take_back(first)
    assert game.question.ask == "next-unit"


def test_undo_cannot_be_used_to_roll_again():
    game = Script(load("dagger-lords"), typed_dice=False).answer(0, 0)
    rolled = game.events("roll")
    game.game.undo()
    assert game.answer(0).events("roll") == rolled


def test_braces_in_a_name_stay_text():
    game = Script(fight("dagger-lords", {"{n} {detail}": ["A"], "Blue": ["B"]})).answer(1, 0)
    assert "{n} {detail} wagers 1 RP" in game.story()
