"""The `turnsmith` command. Each command's module imports only Typer until it runs, to start quickly."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from turnsmith.errors import BadInput, RuleError, TurnsmithError

app = typer.Typer(
    help="Write a turn-order rule once. Play it, replay it, solve it and playtest it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
odds = typer.Typer(help="Exact odds, from the rule as written.", no_args_is_help=True, rich_markup_mode=None)
solve = typer.Typer(help="Best play, and what the alternatives cost.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(odds, name="odds")
app.add_typer(solve, name="solve")

_COMMANDS = (
    (app, "systems", "systems", "systems"),
    (app, "new", "new", "new"),
    (app, "check", "check", "check"),
    (app, "play", "play", "play"),
    (app, "replay", "replay", "replay"),
    (app, "playtest", "playtest", "playtest"),
    (app, "compare", "compare", "compare"),
    (app, "sweep", "sweep", "sweep"),
    (app, "tune", "tune", "tune"),
    (app, "ladder", "skill", "ladder"),
    (app, "policies", "skill", "policies"),
    (app, "report", "report", "report"),
    (app, "sheet", "report", "sheet"),
    (app, "import", "roster", "import_roster"),
    (app, "serve", "serve", "serve"),
    (odds, "dice", "odds", "dice"),
    (odds, "order", "odds", "order"),
    (odds, "wager", "odds", "wager"),
    (odds, "game", "odds", "game"),
    (odds, "command", "command_check", "odds"),
    (odds, "plan", "doria", "plan"),
    (odds, "weapons", "doria", "weapons"),
    (solve, "wager", "solve", "wager"),
    (solve, "command", "command_check", "solve"),
    (solve, "auction", "auction", "solve"),
    (solve, "game", "solve", "game"),
)
for group, name, module, function in _COMMANDS:
    if find_spec("turnsmith.cli." + module) and hasattr(import_module("turnsmith.cli." + module), function):
        group.command(name)(getattr(import_module("turnsmith.cli." + module), function))


def _show_version(wanted: bool) -> None:
    if wanted:
        from turnsmith.build import describe

        print(describe())
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and build."),
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that cannot show a character gets a stand-in, not a traceback.
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="turnsmith")
    except Exception as error:
        from turnsmith.files.house_rules import explain_failure

        in_house_rule = None if isinstance(error, BadInput) else explain_failure(error)
        if in_house_rule is None and not isinstance(error, TurnsmithError):
            raise
        message = "".join(char if char.isprintable() or char == "\n" else "?" for char in in_house_rule or str(error))
        print(f"turnsmith: {message}", file=sys.stderr)
        sys.exit(1 if in_house_rule or isinstance(error, RuleError) else 2)
