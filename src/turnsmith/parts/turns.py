"""The ways of going through an order."""

from turnsmith.rules import Actor, Table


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
