"""Seats, answers, retries, take-backs, undo and the host's edits."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from live_support import ATTACK, MOVE, HostedTable, duel, forces, open_move


@pytest.fixture
def table(server):
    """Ann, Bob and the Ogre, in that order."""
    heroes = [{"name": name, "player": name, "hp": 10} for name in ("Ann", "Bob")]
    scenario = forces("d20", Heroes=heroes, Foes=[{"name": "Ogre", "hp": 20}])
    table = HostedTable(server.client, scenario, typed_dice=True, seats={"player:Foes": "host"})
    for roll in ("20", "10", "5"):
        table.answer(roll)
    return table


def unit(device, name):
    return next(each for each in device.screen()["units"] if each["name"] == name)


def test_a_system_alone_starts_its_starter_on_a_tabletop(server):
    shown = HostedTable(server.client, {"system": "doria"}).screen()
    assert (shown["arena"], shown["name"], shown["map"]) == ("tabletop", "Dungeons of Doria", None)
    assert shown["panels"][0]["kind"] == "track"


def test_a_seat_answers_only_its_own_questions(table):
    ann, bob = table.sit("Ann"), table.sit("Bob")
    answer = {"question": ann.question["id"], "who": "unit:Ann", "key": "pass"}
    assert bob.question == {"id": None, "kind": "wait", "ask": None, "prompts": []}
    assert [device.post("/answer", **answer).status_code for device in (bob, table.onlooker, ann)] == [403, 403, 200]


def test_only_the_host_edits_undoes_and_exports(table):
    for device in (table.sit("Ann"), table.onlooker):
        responses = [
            *(device.post(route) for route in ("/undo", "/redo", "/reopen", "/rewind")),
            device.post("/edit", edit="damage", who="unit:Ogre", amount=5),
            device.post("/edit", edit="delay", who="unit:Bob"),
            device.post("/edit", edit="act-next", who="unit:Ann"),
            device.get("/journal"),
            device.get("/invitation?as_host=true"),
            device.client.patch(device.path, json={"name": "Mine"}, headers=device.headers),
            device.client.delete(device.path, headers=device.headers),
            device.client.get("/api/host", headers=device.headers),
        ]
        assert {response.status_code for response in responses} == {403}


def test_a_seat_is_claimed_once_and_the_host_can_free_it(table):
    ann = table.sit("Ann")
    assert [table.onlooker.post("/claim", player=f"player:{name}").status_code for name in ("Ann", "Foes")] == [409] * 2
    with ann.listening() as pushed:
        next(pushed)
        table.configure(seats={"player:Ann": "person"})
        assert list(pushed) == []
    assert ann.get().status_code == 401
    assert table.sit("Ann").question["prompts"][0]["who"] == "unit:Ann"


def test_one_phone_can_hold_two_seats_and_give_them_up(table):
    phone = table.sit("Ann")
    assert phone.do("/claim", player="player:Bob") == {"token": None}
    phone.answer("pass")
    assert phone.answer("pass")["turn"]["name"] == "Ogre"
    phone.do("/leave")
    assert not any(player["claimed"] for player in table.screen()["players"])


def test_a_bot_takes_over_a_seat_mid_turn(table):
    table.configure(seats={"player:Ann": "bot"}, typed_dice=False)
    assert table.screen()["turn"]["name"] == "Bob"


def test_many_taps_at_once_answer_once(table):
    ann = table.sit("Ann")
    answer = {"question": ann.question["id"], "who": "unit:Ann", "key": ATTACK}
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(pool.map(lambda _: ann.post("/answer", **answer).status_code, range(8)))
    assert statuses == [200] + [409] * 7
    assert table.story().count("Ann declares: Attack") == 1


def test_a_retry_is_acknowledged_and_not_done_again(table):
    for _ in range(3):
        table.edit("damage", who="unit:Ogre", amount=3, request="first")
    table.edit("damage", who="unit:Ogre", amount=1, request="second")
    for _ in range(2):
        table.do("/undo", request="third")
    assert unit(table, "Ogre")["hp"] == 17


def test_a_screen_from_before_an_undo_cannot_answer_or_undo(table):
    old = table.question["id"]
    table.answer(ATTACK)
    seen = table.question["id"]
    table.do("/undo", question=seen)
    assert table.post("/answer", question=old, who="unit:Ann", key=ATTACK).json()["code"] == "stale"
    assert table.post("/undo", question=seen).json()["code"] == "stale"


def test_a_screen_cannot_answer_for_a_turn_that_an_edit_has_ended(table):
    old = table.question["id"]
    table.edit("remove", who="unit:Ann")
    assert table.post("/answer", question=old, who="unit:Bob", key=ATTACK).json()["code"] == "stale"


def test_a_phone_cannot_overwrite_the_game(table):
    ann, before = table.sit("Ann"), table.screen()
    answer = {"question": ann.question["id"], "who": "unit:Ann", "key": "pass"}
    assert ann.post("/answer", **answer, units=[]).status_code == 400
    assert ann.client.put(ann.path, json=ann.screen(), headers=ann.headers).status_code == 405
    assert ann.try_answer("fly").json()["code"] == "illegal"
    assert table.screen() == before


def test_every_phone_has_the_same_history_and_clock_however_long_it_slept(table):
    ann, bob = table.sit("Ann"), table.sit("Bob")
    with ann.listening() as awake:
        next(awake)
        for key in (ATTACK, MOVE, ATTACK):
            table.answer(key)
            latest = next(awake)
        table.do("/undo")
        latest = next(awake)
    with bob.listening() as woken:
        caught_up = next(woken)
    shared = ("events", "turn", "turn_started", "round", "panels")
    assert [caught_up[key] for key in shared] == [latest[key] for key in shared]
    assert ann.story() == bob.story() == table.story()


def test_a_player_takes_back_only_their_own_last_answer(table):
    ann, bob = table.sit("Ann"), table.sit("Bob")
    assert ann.answer("pass")["can_take_back"]
    assert bob.post("/take-back").status_code == 409
    assert ann.do("/take-back")["turn"]["name"] == "Ann"
    ann.answer("pass")
    bob.answer(ATTACK)
    assert ann.post("/take-back").status_code == 409


def test_nobody_sees_a_roll_and_tries_again(server):
    sides = {"Red": [{"name": "Ann", "at": [1, 1], "hp": 99}], "Blue": [{"name": "Bob", "at": [2, 1], "hp": 99}]}
    table = HostedTable(server.client, forces("igougo", "skirmish", {"damage": "10d8", "to_hit": 1}, **sides))
    phone = table.sit(table.question["prompts"][0]["player"].removeprefix("player:"))
    attack = phone.question["prompts"][0]["options"][0]["key"]
    assert not phone.answer(attack)["can_take_back"]
    assert phone.post("/take-back").json()["code"] == "too-late"
    rolled = table.story()
    assert "for damage" in rolled[-2]
    table.do("/undo")
    phone.answer(attack)
    assert table.story() == rolled


def test_a_wager_is_taken_back_only_until_it_is_shown(server):
    table = HostedTable(server.client, duel(), typed_dice=True)
    red = table.sit("Red")
    red.answer("1")
    assert red.do("/take-back")["question"]["prompts"][0]["given"] is None
    table.answer("0", "side:Blue")
    table.answer("0", "side:Green")
    red.answer("0")
    assert red.post("/take-back").status_code == 409


def test_undo_and_redo_pass_through_the_same_screens(table):
    def state():
        return {key: table.screen()[key] for key in ("units", "turn", "events", "order")}

    states = [state()]
    for edit in (
        {"edit": "add", "who": "side:Foes", "unit": {"name": "Rat"}},
        {"edit": "damage", "who": "unit:Bob", "amount": 4},
        {"edit": "heal", "who": "unit:Bob", "amount": 1},
        {"edit": "reorder", "who": "unit:Ogre", "before": "unit:Bob"},
        {"edit": "condition", "who": "unit:Bob", "name": "prone", "until": "start", "turn_of": "unit:Ogre"},
        {"edit": "delay", "who": "unit:Ann"},
    ):
        table.do("/edit", **edit)
        while table.question["kind"] == "roll":
            states.append(state())
            table.answer("1")
        states.append(state())
    assert (states[-1]["turn"]["name"], unit(table, "Bob")["hp"], unit(table, "Bob")["conditions"]) == ("Ogre", 7, [])
    for route, expected in (("/undo", states[-2::-1]), ("/redo", states[1:])):
        for each in expected:
            table.do(route)
            assert state() == each


def test_a_player_delays_and_comes_back(table):
    ann = table.sit("Ann")
    assert ann.edit("delay", who="unit:Ann")["turn"]["name"] == "Bob"
    ann.edit("act-next", who="unit:Ann")
    assert table.answer("pass")["turn"]["name"] == "Ann"


def test_a_player_gives_only_the_commands_of_their_own_hero(server):
    table = HostedTable(server.client, {"system": "optional-core"})
    ash, bryn = table.sit("Ash"), table.sit("Bryn")
    target = next(each for each in ash.screen()["commands"] if each["key"] == "spend-die")["targets"][0]["key"]
    spend = {"edit": "command", "command": "spend-die", "target": target}
    assert bryn.post("/edit", **spend).status_code == 403
    assert ash.post("/edit", edit="command", command="new-scene", target="mind").status_code == 403
    ash.do("/edit", **spend)
    assert unit(table, "Ash")["resources"][0]["amount"] == 2


def test_a_typed_action_with_a_name_becomes_a_button(table):
    assert table.answer("do:attack:7:Sling")["question"]["prompts"][0]["saved"] == ["do:attack:7:Sling"]


def test_the_figures_give_waits_in_real_seconds_and_leave_out_a_long_break(server, table):
    ann, state = table.sit("Ann"), server.app.state.hall.rooms[table.id].state
    ann.answer(ATTACK)
    ann.answer("pass")
    state.skipped -= 500  # Bob dithers
    table.answer(ATTACK)
    table.answer("pass")
    state.updated -= 7 * 86400  # and the game is put away for a week
    state.skipped -= 7 * 86400
    table.answer("pass")
    ann.answer(ATTACK)
    assert ann.get("/figures").status_code == 409
    table.edit("end", who="side:Heroes")
    figures = {figure["key"]: figure["value"] for figure in ann.get("/figures").json()["figures"]}
    assert 500 <= figures["longest_wait_seconds"] + 1 < 600
    assert (figures["actions"], figures["rounds"], figures["longest_wait"]) == (3, 2, 1)


def test_a_move_can_be_taken_back_while_its_window_is_open(server):
    table = HostedTable(server.client, duel(), typed_dice=True)
    red = table.sit("Red")
    open_move(table)
    assert red.do("/take-back")["question"]["kind"] == "action"
