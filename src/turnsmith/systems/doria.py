"""Dungeons of Doria: roll action points, and whoever has most acts next.

The board is `table.waiting`: everyone with something left to do this round, highest first.
"""

from typing import Final

from turnsmith.parts.monsters import (
    FIXED_AP, MODIFIER, characters, group_name, group_of, group_rows, groups, has_fixed_ap, move_and_attack,
    one_of_each_group, shift_value, value_of,
)  # fmt: skip
from turnsmith.parts.stats import INITIATIVE_BONUS
from turnsmith.parts.weight import CARRIED, LOAD, WEIGHT_TABLE, weight_shift
from turnsmith.rules import (
    DETAIL, HOUSE, INFERRED, RULE, RULING, TRACK, Actor, Allowance, Ask, BadInput, Clause, Command, Event, Game,
    Option, Panel, Resource, Row, System, Table, Unit, d10,
)  # fmt: skip

AP: Final = Resource("ap", "AP", "Action points: what a character has left, or a monster's place on the board.")

AP_DICE: Final = Option("ap_dice", 2 * d10, "What a character rolls for AP, before adding its IP.", RULE)
BASE_IP: Final = Option("base_ip", 6, "The IP of a character that gives none, before its initiative modifier.", RULE,
                        low=-100, high=100)  # fmt: skip
MONSTER_TIES: Final = Option("monster_ties", "character", "Who goes first when a character ties with a monster.",
                             RULING, choices={"character": "the character", "monster": "the monster"})  # fmt: skip
CHARACTER_TIES: Final = Option("character_ties", "choose", "Who goes first among tied characters.", RULING, choices={
    "choose": "they choose, when there is a person to ask",
    "fixed": "whoever just acted, then higher IP, then listed order",
})  # fmt: skip
WALKS: Final = Option("walks", "one-action", "When the board is checked during a walk.", RULING, choices={
    "one-action": "once, after the whole walk",
    "each-square": "after every square",
})  # fmt: skip
WALK_OVERDRAFT: Final = Option("walk_overdraft", 0, "How far below 0 AP a walk may go.", RULING, low=0, high=100)
CARRY_DEBT: Final = Option("carry_debt", False, "AP below 0 come off the next round's roll.", RULING)

IP: Final[Option[int | None]] = Option(
    "ip", None, "Initiative points, added to its roll; by default 6 + initiative.", RULE, low=-100, high=100,
    kind="number",
)  # fmt: skip

FOR_AP: Final = Ask("action-points", "for action points")
WHO_GOES_FIRST: Final = Ask("who-goes-first", "These characters are tied on {about} AP. Who goes first?")

ROLLED: Final = Event("ap-rolled", "{who} has {n} AP")
ON_THE_BOARD: Final = Event("monster-appears", "{who} goes on the board at {n}")
LEFT: Final = Event("ap-left", "{who} has {n} AP left", level=DETAIL)
SPENT_OUT: Final = Event("ap-done", "{who} is down to {n} AP, and done for the round")
OVERDRAFT: Final = Event("overdraft", counts="AP overdrawn")
PASSES: Final = Event("ap-passed", "{who} passes with {n} AP, and is done for the round", counts="AP passed up")
IN_DEBT: Final = Event("debt", "{who} starts {n} AP in debt")
MODIFIED: Final = Event("modifier", "The {detail} group's value is now {n}")
LOADED: Final = Event("load", "{who} carries a load of {n}, which makes {detail} IP from the next round")


def initiative_points(game: Game, character: Unit) -> int:
    """What it would add to a roll made now, with its load."""
    own = character.stat(IP)
    points = game.rule(BASE_IP) + character.stat(INITIATIVE_BONUS) if own is None else own
    return points + weight_shift(game, character)


def may_act(points: int) -> bool:
    """Any action may be begun with a single point, so the last one is overdrawn for free."""
    return points > 0


def allowance(game: Game, points: int) -> Allowance:
    """Anything at all, but a walk must be paid for."""
    stride = 1 if game.rule(WALKS) == "each-square" else None
    return Allowance(True, True, True, points + game.rule(WALK_OVERDRAFT), stride)


def beats_monster(game: Game, points: int, value: int) -> bool:
    """Whether a character with these AP acts before a group of this value."""
    return points > value or (points == value and game.rule(MONSTER_TIES) == "character")


def debt(game: Game, points: int) -> int:
    """What a character that ends the round on these AP starts the next with."""
    return points if points < 0 and game.rule(CARRY_DEBT) else 0


def play_round(table: Table) -> None:
    table.then(set_the_board)
    table.then(count_down)
    table.then(clear_the_board)


def set_the_board(table: Table) -> None:
    rolled: dict[Unit, int] = {}
    known = 0
    while known < len(table.roster):  # the host may add units while the dice are out
        unit = table.roster[known]
        known += 1
        if unit.alive and not has_fixed_ap(unit):
            rolled[unit] = roll_points(table, unit)
    table.state["ip"] = rolled  # a change in weight counts from the next round
    for unit in table.units:
        if has_fixed_ap(unit):
            table.put(unit, AP, value_of(table, unit))
            seat(table, unit)
        else:
            reseat(table, unit)
    table.set_order(table.waiting)
    table.order = []  # AP decide who is next, so there is no list for a host to shuffle


def roll_points(table: Table, character: Unit) -> int:
    """Returns the IP that went into the roll."""
    points = initiative_points(table, character)
    if character.has(AP) < 0:
        table.event(IN_DEBT, character, -character.has(AP))
    total = table.roll(character, table.rule(AP_DICE).plus(points), FOR_AP)
    if character.alive:
        table.gain(character, AP, max(0, total))
        table.event(ROLLED, character, character.has(AP))
    return points


def goes_before(game: Game, unit: Unit, other: Unit) -> bool:
    points = unit.has(AP)
    others = other.has(AP)
    if points != others:
        return points > others
    monster = has_fixed_ap(unit)
    if monster != has_fixed_ap(other):
        return beats_monster(game, points, others) != monster
    if not monster:
        ip: dict[Unit, int] = game.state["ip"]
        if ip[unit] != ip[other]:
            return ip[unit] > ip[other]
    return unit.index < other.index


def seat(table: Table, unit: Unit) -> None:
    """Put it on the board, in the place that its AP give it."""
    board = table.waiting
    low = 0
    high = len(board)
    while low < high:
        middle = (low + high) >> 1
        other = board[middle]
        if isinstance(other, Unit) and goes_before(table, unit, other):
            high = middle
        else:
            low = middle + 1
    board.insert(low, unit)


def unseat(table: Table, unit: Unit) -> None:
    if unit in table.waiting:
        table.waiting.remove(unit)


def reseat(table: Table, character: Unit) -> None:
    """For a character that is off the board: back on it, or done for the round."""
    has_more = may_act(character.has(AP))
    if has_more:
        seat(table, character)
    table.give_turns(character, int(has_more))


def count_down(table: Table) -> None:
    """One activation, by whoever is highest."""
    while "newcomers" in table.state:
        roll_for_newcomer(table)
    first = table.next_up()
    if isinstance(first, Unit):
        if not first.delayed:
            table.waiting.insert(0, first)
            table.activate(settle_tie(table, first))
    elif not recall_the_delaying(table) and "newcomers" not in table.state:
        return
    table.then(count_down)


def roll_for_newcomer(table: Table) -> None:
    character: Unit = table.state["newcomers"].pop(0)
    if not table.state["newcomers"]:
        del table.state["newcomers"]
    if character.alive:
        table.state["ip"][character] = roll_points(table, character)
    if character.alive:
        reseat(table, character)


def recall_the_delaying(table: Table) -> bool:
    """With nobody left to wait for, whoever delays goes back on the board."""
    for unit in table.units:
        if unit.delayed:
            unit.delayed = False
            table.give_turns(unit, 1)
            if has_fixed_ap(unit):
                seat(table, unit)
            elif unit in table.state["ip"]:
                reseat(table, unit)
    return len(table.waiting) > 0


def asks_about_ties(game: Game) -> bool:
    return game.hosted and game.rule(CHARACTER_TIES) == "choose"


def leaders(game: Game) -> list[Unit]:
    """The characters tied at the top of the board, or else the one unit there."""
    tied: list[Unit] = []
    for unit in game.waiting:
        if isinstance(unit, Unit) and not unit.delayed:
            if tied and (has_fixed_ap(tied[0]) or has_fixed_ap(unit) or unit.has(AP) != tied[0].has(AP)):
                break
            tied.append(unit)
    return tied


def who_settles(game: Game, tied: list[Unit]) -> Actor:
    """One seat settles its own tie. Between seats, the host enters what they agree."""
    for unit in tied:
        if unit.player is not tied[0].player:
            return game.host
    return tied[0].player


def settle_tie(table: Table, first: Unit) -> Unit:
    tied = leaders(table) if asks_about_ties(table) else None
    if tied is None or len(tied) < 2:
        return first
    chosen = table.choose_unit(who_settles(table, tied), WHO_GOES_FIRST, lambda: leaders(table), first.has(AP))
    if chosen is None:
        return first
    table.current = chosen
    return chosen


def activation(table: Table, unit: Unit) -> None:
    if has_fixed_ap(unit):
        move_and_attack(table, unit)
        unseat(table, unit)
        table.put(unit, AP, 0)
        return
    while may_act(unit.has(AP)) and unit in table.state["ip"]:
        take_action(table, unit)
        if table.over or not unit.alive or not keeps_the_lead(table, unit):
            break
    table.give_turns(unit, int(may_act(unit.has(AP))))


def take_action(table: Table, character: Unit) -> None:
    action = table.declare(character, allowance(table, character.has(AP)))
    if table.over or not character.alive:
        return
    unseat(table, character)
    if action is None:
        table.event(PASSES, character, character.has(AP))
        table.waste(character, AP)
        return
    table.spend(character, AP, action.cost, overdraw=True)
    left = character.has(AP)
    if may_act(left):
        seat(table, character)
    elif left:
        table.event(OVERDRAFT, character, -left)
    table.resolve(action)
    if not table.over and character.alive:
        table.event(LEFT if may_act(left) else SPENT_OUT, character, left)


def keeps_the_lead(table: Table, character: Unit) -> bool:
    if table.cutting_in or "newcomers" in table.state:
        return False
    for rival in table.waiting:
        if rival is not character and isinstance(rival, Unit) and not rival.delayed:
            return stays_ahead(table, character.has(AP), rival)
    return True


def stays_ahead(game: Game, points: int, rival: Unit) -> bool:
    """Whether a character that has just acted, and has these AP left, goes on before the rival."""
    if has_fixed_ap(rival):
        return beats_monster(game, points, rival.has(AP))
    return points > rival.has(AP) or (points == rival.has(AP) and not asks_about_ties(game))


def clear_the_board(table: Table) -> None:
    for unit in table.units:
        table.put(unit, AP, debt(table, unit.has(AP)))
    del table.state["ip"]


def join(table: Table, unit: Unit) -> None:
    table.put(unit, LOAD, unit.has(LOAD) + unit.stat(CARRIED))
    if "ip" not in table.state:
        return
    if has_fixed_ap(unit):
        table.put(unit, AP, value_of(table, unit))
        table.event(ON_THE_BOARD, unit, unit.has(AP))
        seat(table, unit)
    else:
        table.give_turns(unit, 0)
        table.state.setdefault("newcomers", []).append(unit)


def was_set(table: Table, who: Actor, resource: Resource) -> None:
    """The host has changed someone's AP, so the board is read again."""
    if resource.key != AP.key or not isinstance(who, Unit) or not who.alive or "ip" not in table.state:
        return
    if has_fixed_ap(who):
        if who in table.waiting:
            unseat(table, who)
            seat(table, who)
    elif who in table.state["ip"]:
        unseat(table, who)
        reseat(table, who)
        if who is table.active:
            table.cut_short()


def modify(table: Table, monster: Unit, shift: int) -> None:
    """It lasts for the game, and moves at once those of the group that have yet to act."""
    group = group_of(monster)
    shift_value(table, monster, shift)
    table.event(MODIFIED, monster, value_of(table, monster), None, monster.copy_of)
    for unit in table.units if "ip" in table.state else []:
        if has_fixed_ap(unit) and group_of(unit) == group and (unit.turns or unit is table.active):
            table.put(unit, AP, unit.has(AP) + shift)
            was_set(table, unit, AP)


def change_load(table: Table, character: Unit, shift: int) -> None:
    table.put(character, LOAD, character.has(LOAD) + shift)
    table.event(LOADED, character, character.has(LOAD), None, initiative_points(table, character))


def check(game: Game) -> list[str]:
    for unit in game.units:
        if unit.stat(MODIFIER) and not has_fixed_ap(unit):
            raise BadInput(f"{unit.name} has an ap_modifier, which only a monster group takes. Give it a fixed_ap.")
    lacking = list(dict.fromkeys([unit.copy_of for unit in characters(game) if unit.stat(IP) is None]))
    if not lacking:
        return []
    named = ", ".join(lacking[:6]) + (", …" if len(lacking) > 6 else "")
    return [f"No ip is given for {named}, so it defaults to {game.rule(BASE_IP)} + initiative."]


def panels(game: Game) -> list[Panel]:
    under_way = "ip" in game.state
    rows: list[Row] = []
    for unit in sorted(characters(game), key=lambda unit: -game.state.get("ip", {}).get(unit, 0)):
        points = initiative_points(game, unit)
        rolled_with: int = game.state.get("ip", {}).get(unit, points)
        note = f"IP {rolled_with}" + ("" if points == rolled_with else f", {points} next round")
        state = "now" if unit is game.active else "done" if under_way and not may_act(unit.has(AP)) else ""
        rows.append(Row(unit, note, value=unit.has(AP), state=state, tags=["delaying"] if unit.delayed else []))
    monsters = [row for group in groups(game) for row in group_rows(game, group, AP, under_way)]
    rows = rows + monsters if game.rule(MONSTER_TIES) == "character" else monsters + rows
    return [Panel(TRACK, "Initiative board", sorted(rows, key=lambda row: -(row.value or 0)), "AP")]


SYSTEM: Final = System(
    "doria",
    play_round,
    title="Dungeons of Doria",
    summary="Roll action points; whoever has most acts next.",
    source="Dungeons of Doria",
    arena="dungeon",
    clauses=[
        Clause(RULE, "Each round a character gets {ap_dice} + its initiative points (IP) as action points (AP). IP "
               "start at 6 or 7 and shift with the weight carried."),
        Clause(RULE, "Actions cost AP: a walk 1 a square, a jump 5, searching a treasure square 1 or 5, an attack with "
               "weapon or spell 6 to 25 (a dagger is 9), using or repairing an item 5 to 15. The arena's options and "
               "each unit's gear set the costs in force."),
        Clause(RULE, "A character takes any number of actions. The last may go below zero, with no penalty. At 0 or "
               "less it is done for the round."),
        Clause(RULE, "Characters and monsters share one board. After every action whoever has most AP acts, which may "
               "be the same character."),
        Clause(RULE, "A monster group has a fixed value. When that is higher than every character's AP, the group "
               "moves and attacks; it has no further actions."),
        Clause(INFERRED, "A group acts once a round, and modifiers shift its value."),
        Clause(RULING, "When a character ties with a monster, the {monster_ties} goes first. Tied characters choose; "
               "with nobody to ask, whoever just acted goes, then higher IP, then listed order. Tied monsters go in "
               "listed order."),
        Clause(RULING, "A walk of any declared length is one action, unless walks = each-square. It is at least one "
               "square, and no longer than the AP left plus a walk_overdraft of {walk_overdraft}."),
        Clause(RULING, "Debt is not carried over, unless carry_debt is set. Passing ends that character's round. The "
               "round ends when all characters are done and all groups have acted."),
        Clause(RULING, "A monster that appears mid-round joins the board at once. A change in weight counts from the "
               "next round."),
        Clause(HOUSE, "A character that joins mid-round rolls after the action under way. One with no ip has "
               "{base_ip} + its initiative."),
        Clause(HOUSE, "Monster values, damage, loot and the weight table are scenario data, and the starter's are "
               "Turnsmith's own. The table's rows are [load, shift in IP]: {weight_table}."),
    ],
    options=[AP_DICE, BASE_IP, MONSTER_TIES, CHARACTER_TIES, WALKS, WALK_OVERDRAFT, CARRY_DEBT, WEIGHT_TABLE],
    unit_keys=[IP, INITIATIVE_BONUS, CARRIED, FIXED_AP, MODIFIER],
    resources=[AP, LOAD],
    commands=[
        Command("raise-group", "Raise a group's value by 1", one_of_each_group,
                lambda table, monster: modify(table, monster, 1), target_label=group_name),
        Command("lower-group", "Lower a group's value by 1", one_of_each_group,
                lambda table, monster: modify(table, monster, -1), target_label=group_name),
        Command("add-load", "Carry 1 more load", characters,
                lambda table, character: change_load(table, character, 1), by_owner=True),
        Command("drop-load", "Drop 1 load", lambda game: [unit for unit in characters(game) if unit.has(LOAD) > 0],
                lambda table, character: change_load(table, character, -1), by_owner=True),
    ],
    check=check,
    join=join,
    leave=unseat,
    was_set=was_set,
    activation=activation,
    panels=panels,
    tactics="doria",
)  # fmt: skip
