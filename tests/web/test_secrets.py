"""Sealed choices and hidden units reach no other device, by any route."""

import json

import pytest
from live_support import ATTACK, MOVE, HostedTable, duel, forces, open_move

from turnsmith.files.catalogue import BUILT_IN

READS = ("", "/story", "/rules", "/figures", "/invitation", "/journal")


def everything(device):
    """All that a device can read, less the time."""
    found = [device.get(route).json() for route in READS if route != "/journal"]
    found[0].pop("now")
    return found


def ambush(client, **settings):
    """Ann goes, then the hidden Lurker, then Bob."""
    lurker = {"name": "Lurker", "hidden": True, "hp": 9}
    scenario = forces("d20", Heroes=["Ann", "Bob"], Foes=[lurker, "Ogre"])
    table = HostedTable(client, scenario, typed_dice=True, **settings)
    rolls = {"unit:Ann": "20", "unit:Lurker": "15", "unit:Bob": "10", "unit:Ogre": "5"}
    while table.question["kind"] == "roll":
        table.answer(rolls[table.question["prompts"][0]["who"]])
    return table


def test_a_sealed_wager_changes_nothing_that_another_phone_can_read(server):
    table = HostedTable(server.client, duel())
    red, blue = table.sit("Red"), table.sit("Blue")
    before = [everything(blue), everything(table.onlooker), blue.get("/odds?who=side:Blue").json()]
    assert red.answer("1")["question"]["prompts"][0]["given"] == "1"
    assert [everything(blue), everything(table.onlooker), blue.get("/odds?who=side:Blue").json()] == before
    assert blue.get("/odds?who=side:Red").status_code == 403


def test_a_sealed_wager_is_not_pushed(server):
    table = HostedTable(server.client, duel())
    red, blue = table.sit("Red"), table.sit("Blue")
    with blue.listening() as pushed:
        next(pushed)
        red.answer("1")
        red.do("/take-back")
        table.configure(name="Marker")
        assert next(pushed)["name"] == "Marker"


def test_a_playing_host_cannot_tell_one_wager_from_another_even_by_undo_or_export(server):
    table = HostedTable(server.client, duel(), seats={"player:Blue": "host"})
    red = table.sit("Red")

    def hosts_sight():
        screen, journal = table.screen(), table.journal()
        del screen["question"]["id"], journal[0]["seed"]
        return screen, journal, table.story()

    sights = []
    for wager in "01":
        red.answer(wager)
        sealed = hosts_sight()
        table.do("/undo")
        sights.append((sealed, hosts_sight()))
    assert sights[0] == sights[1]
    assert not [record for record in sights[0][0][1] if record["type"] == "answer"]


def test_taking_a_seat_over_does_not_show_its_sealed_wager(server):
    table = HostedTable(server.client, duel())
    table.sit("Red").answer("1")
    table.configure(seats={"player:Red": "host"})
    prompts = [table.question["prompts"][0]]
    table.configure(seats={"player:Red": "person"})
    prompts.append(table.sit("Red").question["prompts"][0])
    assert [(prompt["mine"], prompt["answered"], prompt["given"]) for prompt in prompts] == [(True, True, None)] * 2


def test_the_seed_of_dice_yet_to_come_is_not_exported(server):
    table = HostedTable(server.client, duel())
    seed = server.app.state.hall.rooms[table.id].game.seed
    assert str(seed) not in table.get("/journal").text + json.dumps(everything(table))
    table.edit("end")
    assert table.journal()[0]["seed"] == seed


def test_a_claim_to_interrupt_is_secret_until_the_window_closes(server):
    table = HostedTable(server.client, duel(), typed_dice=True, window_seconds=60, seats={"player:Green": "host"})
    red, blue = table.sit("Red"), table.sit("Blue")
    open_move(table)
    room = server.app.state.hall.rooms[table.id]
    room.close_window_if_due = lambda: None  # so that a slow machine cannot close it under the test
    before = [everything(device) for device in (red, table, table.onlooker)]
    blue.answer("claim")
    assert [everything(device) for device in (red, table, table.onlooker)] == before


def test_a_hidden_units_turn_does_not_show(server):
    table = ambush(server.client)
    heroes = table.sit("Heroes")
    heroes.answer("pass")
    assert table.screen()["turn"]["name"] == "Lurker"
    shown = heroes.screen()
    assert shown["turn"]["name"] == "Ann"
    assert [row["label"] for row in shown["panels"][0]["rows"] if row["state"] == "now"] == ["Ann"]
    assert shown["turn_started"] < table.screen()["turn_started"]
    before = [everything(heroes), everything(table.onlooker)]
    with heroes.listening() as pushed:
        next(pushed)
        table.answer(MOVE)
        table.edit("damage", who="unit:Lurker", amount=2)
        table.edit("condition", who="unit:Lurker", name="prone")
        table.edit("add", who="side:Foes", unit={"name": "Shade", "hidden": True})
        table.do("/undo")
        assert [everything(heroes), everything(table.onlooker)] == before
        table.answer("pass")
        assert next(pushed)["turn"]["name"] == "Bob"


def test_an_edit_to_a_hidden_unit_neither_shows_nor_spoils_a_tap(server):
    table = ambush(server.client)
    heroes = table.sit("Heroes")
    before = heroes.screen()
    table.edit("damage", who="unit:Lurker", amount=1)
    assert heroes.screen() == before
    heroes.do("/answer", question=before["question"]["id"], who="unit:Ann", key=ATTACK)


def test_errors_do_not_tell_a_hidden_unit_from_nobody(server):
    heroes = ambush(server.client).sit("Heroes")

    def refusals(name):
        responses = [
            heroes.try_answer("pass", who=f"unit:{name}"),
            heroes.try_answer(f"attack:{name}"),
            heroes.post("/edit", edit="delay", who=f"unit:{name}"),
            heroes.get(f"/odds?who=unit:{name}"),
        ]
        return [(response.status_code, response.text.replace(name, "NAME")) for response in responses]

    assert refusals("Lurker") == refusals("Lurkes")
    assert all(status >= 400 for status, _ in refusals("Lurker"))


def test_a_side_that_is_all_in_hiding_is_not_listed_even_after_the_game(server):
    sides = {"Heroes": ["Ann"], "Wraiths": [{"name": "Lurker", "hidden": True}], "Foes": ["Ogre"]}
    table = HostedTable(server.client, forces("alternating", **sides))
    heroes = table.sit("Heroes")
    assert table.onlooker.post("/claim", player="player:Wraiths").status_code == 409
    for _ in range(8):
        table.answer(MOVE)
    table.edit("end", who="side:Heroes")
    assert [side["colour"] for side in heroes.screen()["sides"]] == [0, 1]
    actions = [
        next(f["value"] for f in d.get("/figures").json()["figures"] if f["key"] == "actions") for d in (heroes, table)
    ]
    assert actions[0] < actions[1] == 8
    for device in (heroes, table.onlooker):
        read = "".join(device.get(route).text for route in READS)
        assert "Wraiths" not in read and "Lurker" not in read


def test_hiding_a_unit_takes_its_free_seat_off_offer(server):
    table = HostedTable(server.client, forces("alternating", Heroes=["Ann"], Foes=["Ogre", "Lurker"]))
    table.edit("hide", who="unit:Lurker")
    assert table.onlooker.post("/claim", player="player:Foes").status_code == 409


@pytest.mark.parametrize("system", BUILT_IN)
def test_no_system_names_a_hidden_unit_to_a_phone(server, system):
    scenario = {**server.client.get(f"/api/systems/{system}").json()["starter"], "arena": "tabletop"}
    scenario["sides"][-1]["units"].append({"name": "Lurker", "hidden": True, "player": "Keeper"})
    table = HostedTable(server.client, scenario, window_seconds=0)
    phone = table.sit(table.screen()["players"][0]["name"])
    for _ in range(12):
        question = table.question
        prompt = next(prompt for prompt in question["prompts"] if not prompt["answered"])
        keys = [option["key"] for option in prompt["options"]]
        table.do("/answer", question=question["id"], who=prompt["who"], key="pass" if "pass" in keys else keys[0])
        assert "Lurker" not in phone.get().text
    table.edit("end")
    read = "".join(phone.get(route).text for route in READS)
    assert "Lurker" not in read and "Keeper" not in read
    assert "Lurker" in table.get().text
