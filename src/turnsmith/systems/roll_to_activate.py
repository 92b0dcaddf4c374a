"""Roll to activate: name a unit and test its quality, until a failure ends the side's turn."""

from typing import Any, Final

from turnsmith.parts.boards import order_and_to_act
from turnsmith.parts.ordering import dice_off_sides, has_order
from turnsmith.parts.quality import EARNED, TEST_DICE, TO_ACTIVATE, forget_tests, take_test
from turnsmith.parts.stats import QUALITY
from turnsmith.parts.turns import USUAL_ACTIONS, miss_turns
from turnsmith.rules import COMMON, HOUSE, Ask, Clause, Event, Game, Option, System, Table, Unit, die

TEST: Final = Option("test", "single", "How a unit tests.", COMMON, choices={
    "single": "one roll, for a whole activation",
    "risk": "it chooses how many dice to risk, and each success is one action",
})  # fmt: skip
RISK_DICE: Final = Option("risk_dice", 3, "The most dice that a unit may risk.", COMMON, low=1, high=10)
RISK_DIE: Final = Option("risk_die", 6, "The faces on each risked die.", COMMON, low=2, high=100)
RISK_QUALITY: Final = Option("risk_quality", 4, "What a risked die must show, or more.", COMMON, low=1, high=100)
RISK_FAILURES: Final = Option("risk_failures", 2, "Failed dice that end the side's turn.", COMMON, low=1, high=10)
REDO: Final = Option("redo", "never", "When the sides dice off again.", HOUSE, choices={
    "never": "never: the first order stands",
    "round": "every round",
})  # fmt: skip

RISK: Final = Ask("risk", "How many dice does {who} risk?", lambda dice: "1 die" if dice == 1 else f"{dice} dice")
RISKED: Final = Event("risk", "{who} risks {n} and makes {detail}", counts="Dice risked")
TURNOVER: Final = Event("turnover", "That ends the turn for {who}", counts="Turns ended by failure")


def play_round(table: Table) -> None:
    forget_tests(table)
    if has_order(table) and table.rule(REDO) == "never":
        table.repeat_order()
    else:
        dice_off_sides(table)
    table.then(side_turn)


def side_turn(table: Table) -> None:
    side = table.next_up()
    if side is None:
        return
    while unit := table.next_unit(side):
        goes_on = unit.has(EARNED) > 0 or test(table, unit)
        if unit.has(EARNED):
            table.activate(unit)
        else:
            table.skip(unit)
        if not goes_on and not table.over:
            table.event(TURNOVER, side, 1)
            miss_turns(table, side)
    table.then(side_turn)


def test(table: Table, unit: Unit) -> bool:
    """Whether the side's turn goes on after this unit."""
    if table.rule(TEST) == "single":
        return take_test(table, unit) or not unit.alive
    count = table.choose(unit, RISK, list(range(1, table.rule(RISK_DICE) + 1)))
    if not unit.alive:
        return True
    needed = risk_quality(table, unit)
    faces = table.roll_each(unit, count * die(table.rule(RISK_DIE)), TO_ACTIVATE)
    successes = len([face for face in faces if face >= needed])
    table.event(RISKED, unit, count, None, successes)
    table.put(unit, EARNED, successes)
    return count - successes < table.rule(RISK_FAILURES) or not unit.alive


def risk_quality(game: Game, unit: Unit) -> int:
    needed: int = unit.stats.get(QUALITY.key, game.rule(RISK_QUALITY))
    return needed


def activation(table: Table, unit: Unit) -> None:
    if not unit.has(EARNED):
        test(table, unit)  # it came back from a delay, untested
    while unit.has(EARNED) and table.act(unit) is not None:
        table.put(unit, EARNED, max(0, unit.has(EARNED) - 1))
    table.put(unit, EARNED, 0)


def check(game: Game) -> list[str]:
    faces = game.rule(RISK_DIE)
    return [
        f"{unit.name} can never act: its quality is {risk_quality(game, unit)}, and it rolls d{faces}s."
        for unit in game.units
        if game.rule(TEST) == "risk" and risk_quality(game, unit) > faces
    ]


_OPTIONS: Final[list[Option[Any]]] = [
    USUAL_ACTIONS, QUALITY, TEST_DICE, TEST, RISK_DICE, RISK_DIE, RISK_QUALITY, RISK_FAILURES, REDO,
]  # fmt: skip

SYSTEM: Final = System(
    "roll-to-activate",
    play_round,
    title="Roll to Activate",
    summary="Test each unit's quality; the first failure ends your turn.",
    source="The common form",
    clauses=[
        Clause(COMMON, "On its turn a side names a unit and rolls {test_dice}. On its quality or more ({quality} "
               "unless it has its own) the unit takes {actions} actions, and the side may name another."),
        Clause(COMMON, "The first failure ends the side's turn."),
        Clause(COMMON, "With test = risk, the unit instead rolls 1 to {risk_dice} d{risk_die}, as it chooses, against "
               "a quality of {risk_quality}. Each success is one action, and {risk_failures} failures end the turn "
               "after the successes are used."),
        Clause(HOUSE, "A dice-off orders the sides. A unit that delays tests when it comes back, for itself alone."),
    ],
    options=_OPTIONS,
    unit_keys=[QUALITY],
    resources=[EARNED],
    check=check,
    activation=activation,
    panels=order_and_to_act,
    tactics="roll-to-activate",
)  # fmt: skip
