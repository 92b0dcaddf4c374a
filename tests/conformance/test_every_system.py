"""The suite over the whole catalogue. TURNSMITH_DEPTH=2 puts every kind of edit to every question."""

import os

import pytest

from turnsmith.conformance import examine
from turnsmith.engine.edits import EDITS
from turnsmith.errors import BadInput
from turnsmith.files import catalogue
from turnsmith.files.scenarios import load, read

DEPTH = int(os.environ.get("TURNSMITH_DEPTH", "1"))


def starter_in(system, arena):
    """Places and maps belong to the starter's own arena."""
    data, _, _ = read(system)
    if arena != data.get("arena", catalogue.find_system(system).arena):
        for side in data["sides"]:
            for unit in side["units"]:
                unit.pop("at", None)
    return load(data, arena=arena)


def alternatives(system):
    declared = catalogue.find_system(system)
    yield from ({"preset": name} for name in declared.presets)
    for option in declared.options:
        values = [not option.default] if option.kind == "flag" else option.choices
        yield from ({option.key: value} for value in values if value != option.default)


def fail_on(failures):
    if failures:
        pytest.fail("\n".join(map(str, failures)), pytrace=False)


def pairing(system, arena):
    """Plain Python takes each system in its own arena only."""
    own = arena == catalogue.find_system(system).arena
    return pytest.param(system, arena, marks=() if own else pytest.mark.slow)


@pytest.mark.parametrize(
    ("system", "arena"), [pairing(system, arena) for system in catalogue.BUILT_IN for arena in catalogue.ARENAS]
)
def test_conforms(system, arena):
    report = examine(starter_in(system, arena), DEPTH)
    fail_on(report.failures)
    # A system without an order, or without commands, has nothing for those two to work on.
    assert set(EDITS) - {"reorder", "command"} <= set(report.edits)


@pytest.mark.parametrize("system", catalogue.BUILT_IN)
@pytest.mark.slow
def test_every_alternative_ruling_conforms(system):
    failures = []
    for rules in alternatives(system):
        try:
            scenario = load(system, rules=rules)
        except BadInput:
            continue  # it needs another option beside it, and says so
        report = examine(scenario, max(1, DEPTH - 1), () if DEPTH > 1 else ("saving",))
        failures += [f"{rules}: {failure}" for failure in report.failures]
    fail_on(failures)
