"""`turnsmith check`: a scenario as understood, and a house rule put through the conformance suite."""

from typing import Annotated

import typer

from turnsmith.cli.shared import (
    AllowCodeOpt,
    ArenaOpt,
    BotOpt,
    JsonOpt,
    ScenarioArg,
    SetOpt,
    SidesOpt,
    SystemOpt,
    UnitsOpt,
    console,
    load_scenario,
    print_json,
)


def check(
    source: ScenarioArg,
    system: SystemOpt = None,
    arena: ArenaOpt = None,
    settings: SetOpt = None,
    bots: BotOpt = None,
    sides: SidesOpt = None,
    units: UnitsOpt = None,
    allow_code: AllowCodeOpt = False,
    deep: Annotated[
        bool, typer.Option("--deep", help="Try every edit at every question, for any system. Takes minutes.")
    ] = False,
    as_json: JsonOpt = False,
) -> None:
    """Show a scenario as understood. A house rule is also tested, and exits 1 if it is at fault."""
    import contextlib
    import sys

    from turnsmith.api import scenarios
    from turnsmith.files.describe import is_house_rule

    # A rule being debugged may print.
    with contextlib.redirect_stdout(sys.stderr):
        scenario = load_scenario(source, system, arena, settings, bots, sides, units, allow_code)
        if deep or is_house_rule(scenario.system):
            print("Testing the rule…", flush=True)
        document = scenarios.check(scenario, deep=deep)
    if as_json:
        print_json(document)
    else:
        from turnsmith.cli import sheets

        sheets.show_scenario(console(), document)
        if "conformance" in document:
            sheets.show_conformance(console(), document["conformance"])
    if "conformance" in document and not document["conformance"]["passed"]:
        raise typer.Exit(1)
