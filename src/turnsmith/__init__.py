"""Write a turn-order rule once. Play it, replay it, solve it and playtest it from that one text.

These names and `turnsmith.rules` are the public Python interface. They load on first use, so that the command
line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from turnsmith.errors import BadInput, IllegalAnswer, RuleError, StaleJournal, TooLarge, TurnsmithError

if TYPE_CHECKING:
    from turnsmith.api.lab import compare, playtest, sweep, tune
    from turnsmith.api.match import Match, play, replay, resume
    from turnsmith.api.odds import (
        odds_command, odds_dice, odds_game, odds_order, odds_plan, odds_wager, odds_weapons, openspiel_game,
        solve_auction, solve_command, solve_game, solve_wager,
    )  # fmt: skip
    from turnsmith.api.scenarios import check, describe, import_roster, list_systems, load, starter

__all__ = [
    "BadInput", "IllegalAnswer", "Match", "RuleError", "StaleJournal", "TooLarge", "TurnsmithError",
    "check", "compare", "describe", "import_roster", "list_systems", "load", "odds_command", "odds_dice",
    "odds_game", "odds_order", "odds_plan", "odds_wager", "odds_weapons", "openspiel_game", "play", "playtest",
    "replay", "resume", "solve_auction", "solve_command", "solve_game", "solve_wager", "starter", "sweep", "tune",
]  # fmt: skip


def __getattr__(name: str) -> object:
    for module in ("scenarios", "match", "lab", "odds") if name in __all__ else ():
        found = getattr(import_module("turnsmith.api." + module), name, None)
        if found is not None:
            return found
    raise AttributeError(f"module 'turnsmith' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
