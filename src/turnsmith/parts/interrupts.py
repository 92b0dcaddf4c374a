"""Interrupts: others may pay to take one action before a declared one, and be interrupted in turn."""

from collections.abc import Callable
from typing import Final

from turnsmith.rules import Action, Ask, Game, Table, Unit

INTERRUPT: Final = Ask("interrupt", "{about}. Does {who} interrupt?")

# Who may answer a declared action, given those who already have.
May = Callable[[Game, Action, list[Unit]], list[Unit]]
Pay = Callable[[Table, Unit], None]


def resolve_with_interrupts(
    table: Table, action: Action, may: May, pay: Pay, repeat: bool = False, latest: bool = True, actions: int = 1
) -> None:
    """With `repeat` a unit may answer one declaration again. With `latest` the last interrupt resolves first."""
    waiting: list[Action] = []
    _interrupts(table, action, may, pay, repeat, latest, actions, waiting)
    for interrupt in waiting:
        table.resolve(interrupt)
    table.resolve(action)


def _interrupts(
    table: Table, declared: Action, may: May, pay: Pay, repeat: bool, latest: bool, actions: int, waiting: list[Action]
) -> None:
    answered: list[Unit] = []
    while unit := table.window(INTERRUPT, lambda: may(table, declared, answered), declared):
        if not repeat:
            answered.append(unit)
        pay(table, unit)
        for _ in range(actions):
            interrupt = table.declare(unit)
            if interrupt is None:
                break
            if not latest:
                waiting.append(interrupt)
            _interrupts(table, interrupt, may, pay, repeat, latest, actions, waiting)
            if latest:
                table.resolve(interrupt)
