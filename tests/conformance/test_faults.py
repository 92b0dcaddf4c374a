"""Each check is shown a rule with its fault, and must find it. `# here` marks the line to blame."""

import textwrap

import pytest
from support import EXAMPLES

from turnsmith.conformance import examine
from turnsmith.conformance.findings import Fault
from turnsmith.conformance.legal import check_condition, check_story
from turnsmith.files.scenarios import load

TOP = """\
import random
from turnsmith.parts.turns import whole_turns
from turnsmith.rules import *

def usual(table):
    table.set_order(table.dice_off(table.living_sides()))
    table.then(whole_turns)
"""

FAULTS = {
    "shuffle": ("chance", "own randomness, with random.shuffle", """
        def play_round(table):
            order = list(table.units)
            random.shuffle(order)  # here
            table.set_order(order)
            table.then(whole_turns)
    """),
    "random in C": ("chance", "own randomness, with random()", """
        def play_round(table):
            if random.random() < 2:  # here
                usual(table)
    """),
    "global": ("state", "the global 'rounds'", """
        rounds = 0
        def play_round(table):
            global rounds
            rounds += 1  # here
            usual(table)
    """),
    "list": ("state", "the global 'SEEN'", """
        SEEN = {"first": []}
        def play_round(table):
            usual(table)
            SEEN["first"].append(table.order[0])  # here
    """),
    "default argument": ("state", "the global 'play_round'", """
        def play_round(table, seen=[]):
            seen.append(1)  # here
            usual(table)
    """),
    # Compiled, the assignment itself fails; either way it is this line.
    "attribute": ("state", "tired", """
        def play_round(table):
            table.units[0].tired = True  # here
            usual(table)
    """),
    "object in state": ("state", "cannot be kept in table.state", """
        def play_round(table):
            table.state["deck"] = iter(range(9))  # here
            usual(table)
    """),
    "lambda step": ("state", "lambda", """
        def play_round(table):
            table.then(lambda table: usual(table))  # here
    """),
    "crash": ("state", "ZeroDivisionError", """
        def play_round(table):
            usual(table)
            table.say(str(1 / 0))  # here
    """),
    "loop": ("state", "never ends", """
        def play_round(table):
            while table.units: pass  # here
    """),
    "chain of steps": ("ends", "never ends", """
        def play_round(table):
            table.then(play_round)  # here
    """),
    "recursion": ("state", "calls itself", """
        def play_round(table):
            play_round(table)  # here
    """),
    "nobody acts": ("ends", "No unit ever takes a turn", """
        def play_round(table):  # here
            table.set_order(table.units)
    """),
    "iterator": ("chance", "two different games", """
        TICKS = iter(range(10**6))
        def play_round(table):
            table.say(f"Tick {next(TICKS)}")
            usual(table)
    """),
    "stale number": ("edits", "cannot pay", """
        LUCK = Resource("luck")
        def play_round(table):
            for side in table.living_sides():
                table.put(side, LUCK, 1)
                table.choose(side, "Ready?", ["yes", "very"])
                table.spend(side, LUCK)  # here
            usual(table)
        MORE = {"resources": [LUCK]}
    """),
    "turn lost to a bystander": ("edits", "bystander moved the turn", """
        def play_round(table):
            usual(table)
        def leave(table, unit):
            table.cut_short()
        MORE = {"leave": leave}
    """),
    "leader": ("turns", "nobody else in", """
        def play_round(table):
            table.set_order([side for side in table.sides if side.alive and side.units[0].name.endswith("1")])
            table.then(whole_turns)
    """),
    "newcomer": ("turns", "never takes a turn", """
        def play_round(table):
            table.set_order([unit for unit in table.units if unit.copy_of == "Fighter"])
            table.then(whole_turns)
    """),
    "name in text": ("secrets", "is hidden, but", """
        def play_round(table):
            table.say("Present: " + ", ".join(unit.name for unit in table.units))
            usual(table)
    """),
}  # fmt: skip


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_and_explained(name, tmp_path):
    check, words, body = FAULTS[name]
    text = f'{TOP}MORE = {{}}{textwrap.dedent(body)}\nSYSTEM = System("faulty", play_round, **MORE)\n'
    (tmp_path / "rule.py").write_text(text)
    [failure] = examine(load(tmp_path / "rule.py", rules={"max_rounds": 20}), only=[check]).failures
    assert words in failure.message
    if "# here" in text:
        assert failure.place.code.endswith("# here")


def test_a_game_without_units_must_be_winnable(tmp_path):
    (tmp_path / "rule.py").write_text((EXAMPLES / "pig.py").read_text().replace("table.end(side)", "pass"))
    report = examine(load(tmp_path / "rule.py"))
    assert "table.end" in report.failures[0].message
    assert report.findings[-1].outcome == "skipped"


@pytest.mark.parametrize("example", ["pig", "stagger", "medic"])
@pytest.mark.slow
def test_the_examples_conform(example):
    assert [str(failure) for failure in examine(load(EXAMPLES / f"{example}.py")).failures] == []


def events(*happenings):
    return [{"type": "event", "kind": kind, "who": who, "text": kind, "n": 1} for kind, who in happenings]


def test_the_fallen_may_not_act():
    with pytest.raises(Fault, match="still acts"):
        check_story(events(("out", "a"), ("activation", "a")))


@pytest.mark.parametrize(
    ("until", "story"),
    [
        ("start", [("condition-ends", "a"), ("round", None)]),
        ("start", [("activation", "b"), ("round", None), ("condition-ends", "a")]),
        ("next-end", [("condition-ends", "a"), ("activation", "b")]),
        ("next-end", [("activation", "b"), ("round", None), ("condition-ends", "a")]),
    ],
)
def test_a_condition_may_end_neither_early_nor_late(until, story):
    with pytest.raises(Fault):
        check_condition({"who": "a", "turn_of": "b", "until": until}, events(*story))
