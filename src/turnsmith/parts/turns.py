"""The ways of going through an order."""

from collections.abc import Sequence
from typing import Final

from turnsmith.parts.stats import TURNS
from turnsmith.rules import ACTIONS, COMMON, Actor, Option, Table

USUAL_ACTIONS: Final = Option(ACTIONS.key, 2, "Actions in one activation.", COMMON, low=1, high=20)


def activate_all(table: Table, group: Actor) -> None:
    """Every unit of the group takes its turns, in its owner's order."""
    while unit := table.next_unit(group):
        table.activate(unit)


def whole_turns(table: Table) -> None:
    """Each in the order activates all its units before the next begins. A step."""
    group = table.next_up()
    if group is not None:
        activate_all(table, group)
        table.then(whole_turns)


def alternate(table: Table, actions: int | None = None) -> None:
    """Go round the order, one activation each, skipping those with none left. A step."""
    group = table.next_up()
    if group is None:
        if not [who for who in table.order if who.ready_count]:
            return
        table.repeat_order()
    elif unit := table.next_unit(group):
        table.activate(unit, actions)
    table.then(alternate, actions)


def going_round(table: Table) -> Actor | None:
    """The next in the order with a unit yet to act, starting over at its end. None when all have acted."""
    while not table.over:
        group = table.next_up()
        if group is None:
            if not [who for who in table.order if who.ready_count]:
                break
            table.repeat_order()
        elif group.ready_count:
            return group
    return None


def with_turns_left(groups: Sequence[Actor]) -> list[Actor]:
    return [group for group in groups if group.ready_count]


def deal_turns(table: Table) -> None:
    """At a round's start, give each unit as many turns as its `turns` key says."""
    for unit in table.units:
        turns = unit.stat(TURNS)
        if turns != 1:
            table.give_turns(unit, turns)


def miss_turns(table: Table, group: Actor) -> None:
    """The group's units lose the turns that they have left this round, delayed ones too."""
    for unit in group.units:
        for _ in range(unit.turns):
            table.skip(unit)
