import json
import shlex
from pathlib import Path

import pytest
from cli.terminal import turnsmith
from report_support import Page
from support import EXAMPLES

from turnsmith.files.journals import JournalFile, start_game
from turnsmith.files.scenarios import load


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name):
    return Page(Path(name).read_text("utf-8"))


def save_games(source, count):
    Path("night").mkdir()
    games = [start_game(load(source), seed=seed) for seed in range(count)]
    for at, game in enumerate(games):
        JournalFile(Path(f"night/{at}.jsonl"), game)
    return games


def test_a_folder_of_journals_becomes_a_report():
    games = save_games("igougo", 3)
    ran = turnsmith("report", "night", "night/0.jsonl")
    page = read("report.html")
    assert ran.code == 0 and "3 recorded games" in page.text
    assert games[0].table.winner.name in page.sections["game"][-25:]
    assert "turnsmith report night" in page.sections["reproduce"]


def test_json_is_all_that_is_printed_or_written():
    games = save_games("igougo", 2)
    document = json.loads(turnsmith("report", "night", "--json").out)
    assert document["metrics"]["rounds"]["value"] == sum(game.table._round for game in games) / 2
    assert document["seed"] is None and not Path("report.html").exists()


def test_a_house_rules_games_are_reported_without_running_it():
    save_games(EXAMPLES / "pig.py", 1)
    assert turnsmith("report", "night", "-o", "pig.html", "--charts", "charts").code == 0
    assert "rolls d6" in read("pig.html").sections["game"] and Path("charts/wins.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("report missing.jsonl", "missing.jsonl"),
        ("report empty", "holds no journals"),
        ("report fight.toml", "turnsmith playtest"),
        ("report night -o night/0.jsonl", "left alone"),
        ("report night -o nowhere/report.html", "cannot be written"),
        ("report night --charts fight.toml/charts", "takes a folder"),
        ("sheet fight.toml -o fight.toml", "left alone"),
        ("sheet igougo --set action=3", "actions"),
        ("playtest fight.toml --report fight.toml", "left alone"),
        ("playtest fight.toml --charts fight.toml", "takes a folder"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(arguments, message):
    save_games("igougo", 1)
    Path("empty").mkdir()
    turnsmith("new", "igougo", "-o", "fight.toml")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    ran = turnsmith(*arguments.split())
    assert (ran.code, ran.out) == (2, "") and message in ran.err
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_the_command_in_a_report_writes_that_report_again():
    turnsmith("playtest", "igougo", "--units", 1, "--games", 10, "--jobs", 1, "--report", "my report.html")
    first = Path("my report.html").read_bytes()
    command = first.decode().partition('<pre class="command">')[2].partition("</pre>")[0]
    Path("my report.html").unlink()
    assert turnsmith(*shlex.split(Page(command).text)[1:], "--jobs", 1).code == 0
    assert Path("my report.html").read_bytes() == first


@pytest.mark.parametrize("command", ["playtest", "compare --systems d20", "sweep --vary actions=1..3"])
def test_charts_are_exported(command):
    assert turnsmith(*command.split(), "igougo", "--units", 1, "--games", 5, "--jobs", 1, "--charts", "c").code == 0
    assert Path("c/rounds.svg").exists() and Path("c/rounds.png").exists()


def test_a_sheet_shows_the_options_in_force():
    assert turnsmith("sheet", "dagger-lords", "--set", "refund=3", "--sides", 3).code == 0
    text = read("sheet.html").text
    assert "changed The first gang gets 3 RP back" in text and "Green" in text
    assert "For this playtest refund = 3" in text and "foes_only = false. If true: only an enemy" in text
