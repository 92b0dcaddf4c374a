"""Games survive restarts, kills and upgrades, and travel as journals."""

import itertools
import json
import multiprocessing
import random
import sqlite3
import threading
from contextlib import closing

import httpx
import pytest
from live_support import ATTACK, HostedTable, duel, forces, open_move, serve_for_ever

from turnsmith.errors import BadInput
from turnsmith.files.journals import JournalFile, parse_journal, resume_game, start_game, to_lines
from turnsmith.files.scenarios import load
from turnsmith.web import store
from turnsmith.web.store import FILE_NAME, MIGRATIONS, Store

RULE = """
from pathlib import Path
from turnsmith.rules import System

Path(__file__).with_suffix(".ran").touch()

def play_round(table):
    for side in table.sides:
        if table.choose(side, {ask!r}, ("on", "fail")) == "fail":
            raise ValueError("a slip")

SYSTEM = System("mine", play_round, arena="none")
"""


def test_a_restart_keeps_seats_sealed_answers_and_receipts(start_server):
    first = start_server()
    table = HostedTable(first.client, duel(), name="Friday")
    red = table.sit("Red")
    sealed = {"question": red.question["id"], "who": "side:Red", "key": "1", "request": "once"}
    red.do("/answer", **sealed)
    before = red.screen()
    first.stop()
    red.client = start_server().client
    assert red.screen() == before
    red.do("/answer", **sealed)
    assert [game["name"] for game in red.client.get("/api/tables").json()["tables"]] == ["Friday"]


def test_a_restart_keeps_an_undo_and_an_open_window(start_server):
    first = start_server()
    table = HostedTable(first.client, duel(), typed_dice=True)
    open_move(table)
    table.go_on()
    table.do("/undo")
    story = table.story()
    first.stop()
    table.client = start_server().client
    assert (table.story(), table.question["kind"]) == (story, "window")
    assert table.go_on()["question"]["kind"] == "action"


def test_fifty_kills_lose_no_acknowledged_answer(tmp_path):
    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    context = multiprocessing.get_context(method)
    context.set_forkserver_preload(["turnsmith.web.app", "turnsmith.web.server", "turnsmith.systems.d20"])
    chance = random.Random(6)
    numbers = itertools.count()
    acknowledged, in_doubt, table = [], None, None

    def send(answer):
        table.do("/answer", **answer)
        acknowledged.append(answer["key"])

    for kill in range(51):
        ports, theirs = context.Pipe()
        process = context.Process(target=serve_for_ever, args=(tmp_path, theirs), daemon=True)
        process.start()
        try:
            assert ports.poll(120)
            with httpx.Client(
                base_url=f"http://127.0.0.1:{ports.recv()}", timeout=60, trust_env=False, verify=False
            ) as client:
                table = table or HostedTable(client, forces("igougo", Red=["Ann"], Blue=["Bob"]))
                table.client = client
                stored = [record["key"] for record in table.journal() if record.get("by") == "person"]
                assert stored in (acknowledged, [*acknowledged, in_doubt and in_doubt["key"]])
                if in_doubt:
                    send(in_doubt)  # as a phone would; it must count once, saved or not
                    in_doubt = None
                if kill == 50:
                    break
                threading.Timer(chance.uniform(0, 0.04), process.kill).start()
                with pytest.raises(httpx.TransportError):
                    while True:
                        question, number = table.question, next(numbers)
                        in_doubt = {"question": question["id"], "who": question["prompts"][0]["who"]}
                        in_doubt |= {"key": f"do:other:1:Deed {number}", "request": str(number)}
                        send(in_doubt)
                        in_doubt = None
        finally:
            process.kill()
            process.join()
    assert len(acknowledged) >= 10
    with closing(Store(tmp_path)) as kept:
        assert [
            record["key"] for record in kept.journal(table.id).records if record.get("by") == "person"
        ] == acknowledged


def test_an_answer_that_cannot_be_saved_is_neither_acknowledged_nor_kept(server):
    table = HostedTable(server.client, forces("igougo", Red=["Ann"], Blue=["Bob"]))
    before = table.screen()
    database = server.app.state.hall.store._db
    database.execute("PRAGMA query_only = ON")
    assert table.try_answer(ATTACK).status_code == 507
    database.execute("PRAGMA query_only = OFF")
    assert table.screen() == before
    table.answer(ATTACK)


def test_an_export_goes_on_in_the_terminal(server):
    table = HostedTable(server.client, duel(), typed_dice=True)
    open_move(table)
    game = resume_game(parse_journal(table.get("/journal").text, "export"))
    assert [prompt.who.name for prompt in game.question.prompts] == ["Bob", "Cat"]


def test_a_terminal_game_goes_on_at_the_table(server, tmp_path):
    game = start_game(load("dagger-lords"), ["player:Red"], seed=4)
    game.answer("side:Red", "3")
    JournalFile(tmp_path / "turf.jsonl", game)
    made = server.client.post("/api/journals?name=turf.jsonl", content=(tmp_path / "turf.jsonl").read_bytes())
    table = HostedTable(server.client, made=made.json())
    assert table.story() == [record["text"] for record in game.records if record.get("text")]
    shown = table.screen()
    assert (shown["name"], [player["seat"] for player in shown["players"]]) == ("turf", ["host", "bot"])
    server.client.delete(table.path).raise_for_status()
    assert table.get().status_code == 404


def test_an_upload_never_runs_code(server, tmp_path):
    rule = tmp_path / "mine.py"
    rule.write_text(RULE.format(ask="Go on?"))
    scenario = {"system": str(rule), "sides": [{"name": "Red"}, {"name": "Blue"}]}
    header = {**HostedTable(server.client, duel()).journal()[0], "scenario": scenario}
    for response in (
        server.client.post("/api/tables", json={"scenario": scenario}),
        server.client.post("/api/tables", json={"scenario": {" System": str(rule)}}),
        server.client.post("/api/scenarios/check", json={"scenario": scenario}),
        server.client.post("/api/scenarios/read", content=json.dumps(scenario)),
        server.client.post("/api/journals", content=to_lines([header])),
        server.client.get("/api/systems/mine.py"),
    ):
        assert "never runs code" in response.json()["error"]
    assert not rule.with_suffix(".ran").exists()


def test_a_house_rule_that_fails_loses_nothing(start_server, tmp_path):
    rule = tmp_path / "mine.py"
    rule.write_text(RULE.format(ask="Go on?"))
    server = start_server([rule])
    assert server.client.get("/api/systems").json()["systems"][0]["name"] == "mine.py"
    table = HostedTable(server.client, {"system": "mine.py"})
    blue = table.sit("Blue")
    table.answer("on")
    assert "mine.py" not in blue.try_answer("fail").text
    assert "mine.py, line 10" in table.try_answer("fail").json()["error"]
    assert blue.answer("on")["round"] == 2


def test_a_game_whose_rule_has_changed_can_be_exported_or_rewound(start_server, tmp_path):
    rule = tmp_path / "mine.py"
    rule.write_text(RULE.format(ask="Go on?"))
    first = start_server([rule])
    table = HostedTable(first.client, {"system": "mine.py"})
    for _ in range(3):
        table.answer("on")
    first.stop()
    rule.write_text(RULE.format(ask="Something else?"))
    table.client = start_server([rule]).client
    assert table.get().json()["code"] == "rule-changed"
    assert len([record for record in table.journal() if record["type"] == "answer"]) == 3
    table.do("/rewind")
    assert (table.screen()["round"], table.question["ask"]) == (2, "Something else?")


def test_a_groups_own_monsters_are_kept(start_server):
    first = start_server()
    for unit in ({"name": "Troll", "hp": 8}, {"name": "a/b", "hp": 1}, {"name": "Troll", "hp": 30, "fixed_ap": 9}):
        first.client.post("/api/kept-units", json={"unit": unit}).raise_for_status()
    assert first.client.post("/api/kept-units", json={"unit": {"name": "Imp", "hp": "lots"}}).status_code == 400
    first.client.delete("/api/kept-units", params={"name": "a/b"}).raise_for_status()
    first.stop()
    assert start_server().client.get("/api/kept-units").json() == {
        "units": [{"name": "Troll", "hp": 30, "fixed_ap": 9}]
    }


def version_of(folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS)))
def test_each_older_store_is_upgraded_with_its_games(start_server, tmp_path, monkeypatch, version):
    with monkeypatch.context() as patch:
        patch.setattr(store, "MIGRATIONS", MIGRATIONS[:version])
        old = start_server()
        table = HostedTable(old.client, duel(), typed_dice=True)
        open_move(table)
        story = table.story()
        old.stop()
    assert version_of(old.data) == version
    new = start_server()
    table.client = new.client
    assert table.story() == story
    assert new.client.get("/api/kept-units").json() == {"units": []}
    new.stop()
    assert version_of(new.data) == len(MIGRATIONS)


def test_a_failed_upgrade_and_a_newer_store_are_left_as_they_were(tmp_path, monkeypatch):
    Store(tmp_path).close()
    monkeypatch.setattr(store, "MIGRATIONS", [*MIGRATIONS, ["DROP TABLE kept_units", "NOT SQL"]])
    with pytest.raises(BadInput, match="left as it was"):
        Store(tmp_path)
    monkeypatch.setattr(store, "MIGRATIONS", MIGRATIONS[:-1])
    with pytest.raises(BadInput, match="newer Turnsmith"):
        Store(tmp_path)
    monkeypatch.undo()
    with closing(Store(tmp_path)) as kept:
        assert kept.kept_units() == []


def test_two_servers_cannot_share_a_folder(server):
    with pytest.raises(BadInput, match="Another Turnsmith server"):
        Store(server.data)
