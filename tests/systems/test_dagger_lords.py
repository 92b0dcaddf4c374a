from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare
from support import Script, fight, simulation

from turnsmith.errors import BadInput, IllegalAnswer
from turnsmith.files.scenarios import load
from turnsmith.systems.dagger_lords import RP


def model(name, x, y=12, **keys):
    return {"name": name, "at": [x, y], **keys}


def gangs(red=(), blue=(), **rules):
    """Ann and Bob stand toe to toe, with their friends well back."""
    red = red or [model("Ann", 10), model("Abe", 2, 2), model("Amy", 2, 22)]
    blue = blue or [model("Bob", 11), model("Bea", 22, 2), model("Bill", 22, 22)]
    return Script(fight("dagger-lords", {"Red": red, "Blue": blue}, **rules))


def duel(ann=None, bob=None, **rules):
    """Nobody wagers and Red goes first, so the open question is Ann's first action."""
    game = gangs([ann or model("Ann", 10)], [bob or model("Bob", 11)], **rules)
    return game.answer(0, 0).roll((6, 6), (1, 1))


def rp(game, *names):
    return [game.unit(name).has(RP) for name in names]


def order(game):
    return [who.name for who in game.table.order]


def test_an_attack_deals_0_1_3_with_the_stated_chances():
    dealt = Counter()
    for to_hit, wound in product(range(1, 7), repeat=2):
        game = duel(bob=model("Bob", 11, hp=9)).answer("attack:Bob").roll(to_hit)
        if game.question.kind == "roll":
            game.roll(wound)
        dealt[9 - game.unit("Bob").hp] += Fraction(1, 36)
    assert dealt == {0: Fraction(3, 4), 1: Fraction(1, 6), 3: Fraction(1, 12)}


@pytest.mark.parametrize(("more", "chance"), [(1, "1847/2592"), (2, "565/648"), (3, "829/864")])
def test_wagering_more_goes_first_with_the_stated_chance(more, chance):
    game = gangs().answer(more, 0)
    while game.question.ask == "who-pays":
        game.answer(game.options[0])
    first = Fraction(0)
    for red, blue in product(range(2, 13), repeat=2):
        game.answer(f"={red + 2 * more}", f"={blue}")
        # A dice-off is even between two.
        share = Fraction(1, 2) if game.question.ask == "dice-off" else int(order(game)[0] == "Red")
        first += share * Fraction((6 - abs(red - 7)) * (6 - abs(blue - 7)), 1296)
        game.game.undo()
        game.game.undo()
    assert first == Fraction(chance)


def test_the_owner_picks_who_pays_and_who_is_refunded():
    game = gangs().answer(3, 1).answer("Bea").roll((1, 1), (1, 1))
    assert order(game) == ["Red", "Blue"]
    game.answer("Amy", "Ann")
    assert rp(game, "Ann", "Abe", "Amy", "Bob", "Bea", "Bill") == [2, 1, 2, 2, 1, 2]


def test_the_refund_stops_at_starting_rp_and_the_rest_is_lost():
    game = gangs().answer(1, 0).answer("Abe").roll((6, 6), (1, 1))
    assert rp(game, "Ann", "Abe", "Amy") == [2, 2, 2]
    assert [event["n"] for event in game.events("waste")] == [1]


def test_after_a_tie_only_the_dice_offs_winner_is_refunded():
    game = gangs([model("Ann", 10)], [model("Bob", 11)]).answer(1, 1).roll((3, 4), (5, 2), 4, 4, 2, 5)
    assert order(game) == ["Blue", "Red"]
    assert rp(game, "Ann", "Bob") == [1, 2]


def test_a_tie_below_first_place_is_diced_off_too():
    game = Script(fight("dagger-lords", {"Red": ["A"], "Blue": ["B"], "Green": ["C"]}))
    game.answer(0, 0, 0).roll((1, 2), (6, 6), (2, 1), 1, 3)
    assert order(game) == ["Blue", "Green", "Red"]


def test_open_wagers_go_in_seat_order_and_are_seen():
    game = gangs(wagers="open")
    assert game.asked == ["Red"]
    game.answer(3)
    assert game.asked == ["Blue"]
    assert "Red wagers 3 RP" in [line["text"] for line in game.view("Blue")["events"]]


def test_wagers_after_the_roll_can_overturn_it():
    game = gangs([model("Ann", 10)], [model("Bob", 11)], wagers="after-roll").roll((3, 3), (3, 4)).answer(1, 0)
    assert order(game) == ["Red", "Blue"]


@pytest.mark.parametrize(("how", "sides"), [("gang", "AAABBB"), ("model", "ABABAB")])
def test_gangs_activate_whole_or_by_model(how, sides):
    game = gangs(activation=how).answer(0, 0).roll((6, 6), (1, 1))
    while game.question.ask != "wager":
        game.answer("pass" if game.question.kind == "action" else game.options[0])
    assert "".join(name[0] for name in game.activations()) == sides


def test_a_model_takes_two_actions_and_may_repeat_one():
    game = duel().answer("attack:Bob").roll(1).answer("attack:Bob").roll(1)
    assert game.activations() == ["Ann", "Bob"]


def test_the_game_ends_the_moment_one_gang_is_left():
    game = duel().answer("attack:Bob").roll(4, 6)
    assert game.question is None
    assert game.table.winner.name == "Red"


def test_an_interrupter_strikes_a_mover_whose_path_passes_it_and_the_move_is_finished():
    game = duel(model("Ann", 7), model("Bob", 10, 14)).answer("move:13,12").close("Bob")
    game.answer("attack:Ann").close().roll(4, 4)
    ann = game.unit("Ann")
    assert (ann.hp, ann.x, rp(game, "Bob"), game.unit("Bob").turns) == (2, 13, [1], 1)


def test_a_path_just_out_of_reach_cannot_be_struck():
    game = duel(model("Ann", 7), model("Bob", 10, 14.001)).answer("move:13,12").close("Bob")
    with pytest.raises(IllegalAnswer, match="reaches 2"):
        game.answer("attack:Ann")


def counter_interrupt(**rules):
    """Ann moves, Bob answers with an attack, and Ann answers that with hers. The first to resolve kills."""
    game = duel(**rules).answer("move:10,15").close("Bob").answer("attack:Ann").close("Ann").answer("attack:Bob")
    return game.close().roll(6, 6).table.winner.name


def test_the_latest_declaration_resolves_first():
    assert counter_interrupt() == "Red"


def test_or_else_the_earliest():
    assert counter_interrupt(resolve="earliest") == "Blue"


def test_an_attack_on_a_target_that_has_left_is_lost_with_its_rp():
    game = duel(interrupt_attacks=True).answer("attack:Bob").close("Bob").answer("move:17,12").close()
    assert [event["who"] for event in game.events("lost")] == ["unit:Ann"]
    assert game.question.kind == "action"


def test_a_mover_that_is_killed_loses_its_move_and_its_turn():
    game = gangs([model("Ann", 10), model("Abe", 2, 2, reflex=1)], [model("Bob", 11)], foes_only=True)
    game.answer(0, 0).roll((6, 6), (1, 1)).answer("Ann", "move:10,15").close("Bob").answer("attack:Ann")
    game.close().roll(6, 6)
    assert not game.events("moved")
    assert game.asked == ["Abe"]


def test_attacks_open_no_window_by_default():
    assert duel().answer("attack:Bob").question.kind == "roll"


def test_rivals_for_the_same_moment_dice_off():
    game = gangs().answer(0, 0).roll((6, 6), (1, 1)).answer("Ann", "move:10,15").close("Abe", "Bob").roll(2, 5)
    assert game.asked == ["Bob"]
    assert rp(game, "Abe", "Bob") == [2, 1]


@pytest.mark.parametrize(("foes_only", "friends"), [(False, ["Abe", "Amy"]), (True, [])])
def test_who_may_interrupt(foes_only, friends):
    game = gangs(foes_only=foes_only).answer(0, 0).roll((6, 6), (1, 1)).answer("Ann", "move:10,15")
    assert game.asked == [*friends, "Bob", "Bea", "Bill"]


@pytest.mark.parametrize(("repeat", "then"), [(False, "action"), (True, "window")])
def test_a_model_answers_a_declaration_once_or_repeatedly(repeat, then):
    game = duel(repeat_interrupts=repeat).answer("move:10,15").close("Bob").answer("attack:Ann").close().roll(1)
    assert game.question.kind == then


@pytest.mark.parametrize(
    ("how", "left", "after"),
    [("add", 0, 2), ("add", 1, 3), ("add", 3, 3), ("full", 0, 3), ("reset", 1, 2), ("reset", 3, 2)],
)
def test_top_up_at_three_rp(how, left, after):
    game = duel(model("Ann", 10, reflex=3), top_up=how)
    game.edit("set", "Ann", resource="rp", amount=left).edit("damage", "Ann", amount=2).answer("pass", "pass")
    assert (rp(game, "Ann"), game.unit("Ann").hp, game.unit("Bob").hp) == ([after], 2, 3)


def test_draft_1_lifts_only_the_model_that_paid():
    game = gangs([model("Ann", 10), model("Abe", 2)], [model("Bob", 11)], preset="draft-1")
    assert game.asked == ["Ann", "Abe", "Bob"]
    game.answer(0, 1, 0).roll((3, 3), (3, 4))
    assert order(game) == ["Abe", "Bob", "Ann"]
    assert (game.table.rules["interrupt_attacks"], game.table.rules["top_up"]) == (True, "full")


def test_actions_may_cost_rp():
    game = duel(attack_rp=2).answer("attack:Bob").roll(1)
    assert rp(game, "Ann") == [0]
    with pytest.raises(IllegalAnswer, match="may not attack"):
        game.answer("attack:Bob")


def test_a_ghoul_steals_once_an_activation_at_no_action():
    game = duel(model("Ann", 10, power="ghoul")).answer("Bob")
    assert rp(game, "Ann", "Bob") == [2, 1]
    game.answer("attack:Bob").roll(1).answer("attack:Bob").roll(1)
    assert game.asked == ["Bob"]


def test_a_wizards_gift_passes_the_cap_until_top_up():
    game = gangs([model("Ann", 10, power="wizard"), model("Abe", 2)], [model("Bob", 11)])
    game.answer(0, 0).roll((6, 6), (1, 1)).answer("Ann", "Abe")
    assert rp(game, "Ann", "Abe") == [1, 4]
    game.answer("pass", "pass", "pass")
    assert rp(game, "Ann", "Abe") == [2, 2]


def test_the_powers_numbers_are_options():
    game = duel(model("Ann", 10, power="ghoul"), power_cost=2, ghoul_steals=2).answer("Bob")
    assert rp(game, "Ann", "Bob") == [2, 0]
    game = gangs([model("Ann", 10, power="wizard"), model("Abe", 2)], [model("Bob", 11)], wizard_gives=5)
    assert rp(game.answer(0, 0).roll((6, 6), (1, 1)).answer("Ann", "Abe"), "Abe") == [7]


def test_a_move_may_cost_rp():
    assert rp(duel(move_rp=1).answer("move:10,15"), "Ann") == [1]


def test_a_model_may_be_let_wager_more():
    game = gangs([model("Ann", 10)], [model("Bob", 11)], wager_cap=2).answer(2, 0).roll((1, 1), (3, 4))
    assert (order(game), rp(game, "Ann")) == (["Blue", "Red"], [0])


def test_an_interrupt_may_buy_more_actions():
    game = duel(interrupt_actions=2).answer("move:10,15").close("Bob").answer("attack:Ann").close().roll(1)
    assert (game.asked, game.question.kind, rp(game, "Bob")) == (["Bob"], "action", [1])


def test_an_unknown_power_is_named():
    with pytest.raises(BadInput, match="Did you mean 'ghoul'"):
        gangs([model("Ann", 10, power="goul")])


def duel_by_markov_chain(most_a, most_b):
    """A's chance to win, and the mean rounds, when two stand toe to toe. It knows nothing of the engine."""
    blows = {0: 3 / 4, 1: 1 / 6, 3: 1 / 12}
    two = Counter()
    for (first, p), (second, q) in product(blows.items(), repeat=2):
        two[first + second] += p * q
    states = list(product(range(1, most_a + 1), range(1, most_b + 1)))
    goes_on, wins = np.zeros((len(states), len(states))), np.zeros(len(states))
    for (row, (a, b)), (to_a, p), (to_b, q), a_first in product(enumerate(states), two.items(), two.items(), (0, 1)):
        if to_b >= b and (a_first or to_a < a):
            wins[row] += p * q / 2
        elif to_a < a and to_b < b:
            goes_on[row, states.index((min(most_a, a - to_a + 1), min(most_b, b - to_b + 1)))] += p * q / 2
    visits = np.linalg.inv(np.eye(len(states)) - goes_on)[-1]
    return visits @ wins, visits.sum()


def test_a_duel_agrees_with_its_markov_chain():
    sides = {"Red": [model("Ann", 10, hp=4)], "Blue": [model("Bob", 11)]}
    games = simulation(fight("dagger-lords", sides, bots="brawler"))
    ends = [(table.winner.name, table.round) for table in (games.play(7, number) for number in range(5000))]
    chance, mean_rounds = duel_by_markov_chain(4, 3)
    rounds = np.array([length for _, length in ends])
    assert binomtest(sum(winner == "Red" for winner, _ in ends), len(ends), chance).pvalue > 0.001
    assert abs(rounds.mean() - mean_rounds) < 3.3 * rounds.std() / len(ends) ** 0.5


@pytest.mark.parametrize("bot", ["brawler", "tactician"])
@pytest.mark.parametrize("count", range(2, 7))
@pytest.mark.slow
def test_mirrored_gangs_win_equally_often(count, bot):
    games = simulation(load("dagger-lords", sides=count, bots=bot))
    winners = [games.play(11, number).winner for number in range(240)]
    decided = Counter(side.name for side in winners if side is not None)
    assert len(decided) == count
    assert decided.total() >= 0.98 * len(winners)
    assert chisquare(list(decided.values())).pvalue > 0.001


def test_cautious_bots_do_not_stall():
    games = simulation(load("dagger-lords", bots="tactician:stance=cautious"))
    assert all(games.play(1, number).winner is not None for number in range(50))
