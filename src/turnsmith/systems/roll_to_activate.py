"""Roll to activate: name a unit and test its quality, until a failure ends the side's turn."""

from typing import Any, Final

from turnsmith.parts.boards import order_and_to_act
from turnsmith.parts.ordering import dice_off_sides, has_order
from turnsmith.parts.quality import EARNED, TEST_DICE, TO_ACTIVATE, forget_tests, take_earned, take_test
from turnsmith.parts.rolls import highest_roll
from turnsmith.parts.stats import QUALITY
from turnsmith.parts.turns import USUAL_ACTIONS, miss_turns
from turnsmith.rules import COMMON, HOUSE, Ask, Clause, Event, Game, Option, System, Table, Unit, die

TEST: Final = Option("test", "single", "How a unit tests.", COMMON, choices={
    "single": "one roll, for a whole activation",
    "risk": "it chooses how many dice to risk, and each success is one action",
})  # fmt: skip
MAX_RISK: Final = Option("max_risk", 3, "The most dice that a unit may risk.", COMMON, low=1, high=10)
RISK_SIDES: Final = Option("risk_sides", 6, "The faces on each risked die.", COMMON, low=2, high=100)
RISK_QUALITY: Final = Option("risk_quality", 4, "What a risked die must show, or more.", COMMON, low=1, high=100)
RISK_FAILURES: Final = Option("risk_failures", 2, "Failed dice that end the side's turn.", COMMON, low=1, high=10)
REDO: Final = Option("redo", "never", "When the sides dice off again.", HOUSE, choices={
    "never": "never: the first order stands",
    "round": "every round",
})  # fmt: skip

RISK: Final = Ask("risk", "How many dice does {who} risk?", lambda dice: "1 die" if dice == 1 else f"{dice} dice")
RISKED: Final = Event("risk", "{who} risks {n} and makes {detail}", counts="dice risked")
TURNOVER: Final = Event("turnover", "That ends the turn for {who}", counts="turns ended by failure")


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
    count = table.choose(unit, RISK, list(range(1, table.rule(MAX_RISK) + 1)))
    if not unit.alive:
        return True
    needed = risk_quality(table, unit)
    faces = table.roll_each(unit, count * die(table.rule(RISK_SIDES)), TO_ACTIVATE)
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
    take_earned(table, unit)


def check(game: Game) -> list[str]:
    risks = game.rule(TEST) == "risk"
    dice = die(game.rule(RISK_SIDES)) if risks else game.rule(TEST_DICE)
    needs = {unit: risk_quality(game, unit) if risks else game.stat(unit, QUALITY) for unit in game.units}
    return [
        f"{unit.name} can never act: its quality is {needed}, which {dice} never reaches."
        for unit, needed in needs.items()
        if needed > highest_roll(dice)
    ]


_OPTIONS: Final[list[Option[Any]]] = [
    USUAL_ACTIONS, QUALITY, TEST_DICE, TEST, MAX_RISK, RISK_SIDES, RISK_QUALITY, RISK_FAILURES, REDO,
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
        Clause(COMMON, "With test = risk, the unit instead rolls 1 to {max_risk} d{risk_sides}, as it chooses, against "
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
