"""Each side tests alone, so a dice-off among those whose turn would bring an activation says who is first."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any

from turnsmith.bots.catalogue import make_bots
from turnsmith.engine.actors import Actor
from turnsmith.engine.events import ACTIVATION, Event
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.table import Table
from turnsmith.exact.races import Race, highest, places
from turnsmith.exact.solver import chances, started
from turnsmith.systems import roll_to_activate as rule

_ACTS, _FAILS, _HAS_TURNS_LEFT = "acts", "fails", "has turns left"


def race(scenario: Scenario, budget: int) -> Race | None:
    table = started(scenario)
    for unit in table.units:
        table.give_turns(unit, 1)
    bands = [[side] for side in table.living_sides()]
    return race_with_tests(table, bands, [{0: Fraction(1)} for _ in bands], rule.side_turn, budget)


def race_with_tests(
    table: Table,
    bands: Sequence[Sequence[Actor]],
    scores: Sequence[dict[Any, Fraction]],
    turn: Callable[[Table], None],
    budget: int,
) -> Race | None:
    """`turn` is the step that plays whoever is next in the order. None if one who fails may get another turn."""

    def listener(event: Event, who: Actor | None, n: int, other: Actor | None, detail: object) -> Hashable:
        return _ACTS if event is ACTIVATION else None

    def ending(table: Table) -> Hashable:
        return None if table._steps else _HAS_TURNS_LEFT if table.order[0].ready_count else _FAILS

    bots = make_bots(table.scenario)
    racing = []
    for band, own in zip(bands, scores, strict=True):
        acts, fails = Fraction(0), Fraction(1)
        for who in band:
            table.set_order([who])
            table._steps = []
            table.then(turn)
            found = chances(table, ending, bots, listener, budget)
            if _HAS_TURNS_LEFT in found:
                return None
            acts, fails = acts + fails * found.get(_ACTS, 0), fails * found.get(_FAILS, 0)
        racing.append({None: fails, **{score: chance * acts for score, chance in own.items()}})
    return Race(highest([band[0] for band in bands], racing), places(bands, scores))
