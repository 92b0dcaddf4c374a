"""Systems, scenarios and rosters."""

from pathlib import Path
from typing import Any

from turnsmith.engine.scenario import Scenario
from turnsmith.files import catalogue, fork
from turnsmith.files import describe as descriptions
from turnsmith.files.scenarios import Source
from turnsmith.files.scenarios import load as load
from turnsmith.files.text import read_bytes

Json = dict[str, Any]


def as_scenario(source: Source) -> Scenario:
    return source if isinstance(source, Scenario) else load(source)


def list_systems() -> list[Json]:
    """Every system's name, title and summary."""
    return descriptions.list_systems()


def describe(system: str | Path) -> Json:
    """A system's rules, options and keys, each with its standing."""
    return descriptions.describe_system(catalogue.find_system(str(system), allow_code=True))


def starter(system: str | Path) -> str:
    """A system's commented starter scenario, as TOML."""
    return fork.starter_source(str(system))


def check(scenario: Source, *, deep: bool = False) -> Json:
    """The scenario as understood. A house rule, or with `deep` any rule, goes through the conformance suite too."""
    loaded = as_scenario(scenario)
    document = descriptions.describe_scenario(loaded)
    if document["system"]["house_rule"] or deep:
        from turnsmith.conformance import examine

        document["conformance"] = examine(loaded, 2 if deep else 1).to_json()
    return document


def import_roster(path: str | Path) -> Json:
    """The units in a roster file, with what was understood and what was ignored."""
    from turnsmith.files.rosters import read_roster

    return read_roster(read_bytes(Path(path)), str(path), catalogue.all_unit_keys()).to_json()
