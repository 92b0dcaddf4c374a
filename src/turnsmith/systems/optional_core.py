"""The Optional System's third draft: no dice; best stat first, and ties settled by an all-pay auction."""

from collections.abc import Sequence
from typing import Any, Final

from turnsmith.parts.focus import (
    FOCUS, NAME_PRIMARY, NEW_SCENE, PRIMARY, SCENE_LENGTH, STAT, begin_scene, count_series, focus_of, primary_of,
    scene_due, scene_stat,
)  # fmt: skip
from turnsmith.parts.focus_trained import (
    OVERRULE, SPEND_DIE, TRAINED, TRAINED_DICE, dice_panel, full_dice, pay_dice, restore_dice, suitable_dice,
)  # fmt: skip
from turnsmith.parts.tracker import (
    TRACKER_COMMANDS, begin_fight, keep_tracker, members, pass_the_edge, post_tracker, regroup_teams, tracker_rows,
    welcome,
)  # fmt: skip
from turnsmith.rules import (
    ACTIONS, BIDS, DETAIL, HOUSE, LIST, RULE, RULING, Actor, Ask, Clause, Event, Game, Option, Panel, Row, System,
    Table, Unit,
)  # fmt: skip

DIRECTOR: Final = Option("director", False, "It is the Director's side, which opens the bidding.", RULING)
STANDING_TIE: Final = Option("standing_tie", "listed", "What settles a tie that stands, with no Director to ask.",
    RULING, choices={"listed": "listed order", "dice-off": "a dice-off"})  # fmt: skip
REROLLS: Final = Option("rerolls", True, "Trained dice buy a re-roll of a missed attack.", HOUSE)
REROLL_COST: Final = Option("reroll_cost", 1, "Trained dice that one re-roll costs.", HOUSE, low=1, high=20)

# An auction as plain data: each Team's bid, whether it is still in, and whose say it is. Teams sit in bidding order.
Bidding = tuple[tuple[int, ...], tuple[int, ...], int]
Bid = tuple[str, int]  # pass, match or raise, and the Team's bid once it has done so
IN: Final = 0
PASSED: Final = 1  # since the last bid
OUT: Final = 2
CLOSED: Final = -1


def bid_label(bid: Any) -> str:
    return "Pass" if bid[0] == "pass" else f"Match at {bid[1]}" if bid[0] == "match" else f"Raise to {bid[1]}"


def consent_label(answer: Any) -> str:
    return answer.capitalize() if isinstance(answer, str) else f"Refuse, but go as far as {answer}"


BID: Final = Ask("bid", "{who} to bid, in trained dice a member. The highest bid is {about}.", bid_label)
CONSENT: Final = Ask("consent", "Does {who} agree to take the Team's bid to {about} a member?", consent_label)
WHO_GOES_FIRST: Final = Ask("who-goes-first", "These Teams of yours are tied. Which goes first?")
SETTLE: Final = Ask("settle-tie", "The tie stands. Which Team goes first?")
REROLL: Final = Ask("reroll", "{who} missed. Does it spend trained dice ({about}) to roll again?")
RANKED: Final = Event("focus", "{who}: focus {n}, with {other} as primary", level=DETAIL)
TIED: Final = Event("tied", "Tied at focus {n}: {detail}")
RAISES: Final = Event("raise", "{who}: raises to {n} a member")
MATCHES: Final = Event("match", "{who}: matches at {n}")
PASSES: Final = Event("pass", "{who}: {detail}")
REFUSES: Final = Event("refuse", "{who} refuses, which caps {other} at {n}")
SACRIFICES: Final = Event("sacrifice", "{who} sacrifices {n}d6 from {detail}", counts="dice sacrificed")
STANDS: Final = Event("tie-stands", "The tie stands, and {detail} settles it", counts="ties left standing")
REROLLED: Final = Event("reroll", "{who} draws on {detail} to roll again", counts="re-rolls")


def play_round(table: Table) -> None:
    regroup_teams(table)
    count_series(table)
    if scene_due(table):
        table.then(open_scene)
    else:
        keep_tracker(table)
    table.then(pass_the_edge)


def open_scene(table: Table) -> None:
    begin_scene(table)
    restore_dice(table)
    focus: dict[Actor, int] = {}
    for team in table.teams:
        primary = primary_of(table, team)
        focus[team] = focus_of(table, primary)
        table.event(RANKED, team, focus[team], primary)
    table.state["focus"] = focus
    table.state["placed"] = []
    table.then(rank_teams)


def rank_teams(table: Table) -> None:
    """Place Teams from the most focus dice down, stopping for each auction."""
    while not scene_due(table):
        focus: dict[Actor, int] = table.state["focus"]
        left = [team for team in focus if team.alive and team not in table.state["placed"]]
        if not left:
            post_tracker(table, table.state.pop("placed"))
            return
        most = max([focus[team] for team in left])
        tied = [team for team in left if focus[team] == most]
        if len(tied) > 1:
            table.event(TIED, None, most, None, tuple(tied))
        if controller(tied) is None and len(tied) > 1:
            table.state["bidders"] = bidding_order(tied)
            table.state["bidding"] = open_bidding(len(tied))
            table.then(negotiate)
            return
        place(table, tied)
    table.then(open_scene)


def bidding_order(tied: Sequence[Actor]) -> list[Actor]:
    directed = [team for team in tied if team.side.stat(DIRECTOR) or team.player.name.casefold() == "director"]
    return directed + [team for team in tied if team not in directed]


def open_bidding(teams: int) -> Bidding:
    return tuple([0] * teams), tuple([IN] * teams), 0


def possible_bids(bidding: Bidding, limit: int) -> list[Bid]:
    """For the Team whose say it is, if it can go as far as `limit` in all."""
    bids, _, seat = bidding
    best = max(bids)
    options: list[Bid] = [("pass", bids[seat])]
    for total in range(max(best, bids[seat] + 1), limit + 1):
        options.append(("match" if total == best else "raise", total))
    return options


def after_bid(bidding: Bidding, total: int) -> Bidding:
    """One that passes while behind is out. Bidding ends when all that remain pass in a row."""
    bids, standing, seat = list(bidding[0]), list(bidding[1]), bidding[2]
    if total > bids[seat]:
        bids[seat] = total
        standing = [OUT if mark == OUT else IN for mark in standing]
    else:
        standing[seat] = OUT if total < max(bids) or standing[seat] == OUT else PASSED
    if IN not in standing or standing.count(OUT) >= len(bids) - 1:
        return tuple(bids), tuple(standing), CLOSED
    seat = (seat + 1) % len(bids)
    while standing[seat] != IN:
        seat = (seat + 1) % len(bids)
    return tuple(bids), tuple(standing), seat


def by_bid(bids: Sequence[int]) -> list[list[int]]:
    """The seats from the highest bid down, with equal bids together."""
    return [[seat for seat in range(len(bids)) if bids[seat] == bid] for bid in sorted(set(bids), reverse=True)]


def limit_of(game: Game, team: Actor) -> int:
    """How far a bidder can go: the member with least to give caps the Team, and so does a refusal."""
    bid: int = game.state["bidding"][0][game.state["bidders"].index(team)]
    if not team.alive or scene_due(game) or game.state["bidding"][1].count(OUT) >= len(game.state["bidders"]) - 1:
        return bid
    limit = bid + min([suitable_dice(game, unit) for unit in team.units])
    cap: int = game.state.get("refused", {}).get(team, limit)
    return min(limit, cap)


def negotiate(table: Table) -> None:
    """One Team has its say. A step."""
    bidding: Bidding = table.state["bidding"]
    bids, _, seat = bidding
    if seat == CLOSED or scene_due(table):
        close_auction(table, bids)
        return
    table.then(negotiate)
    team: Actor = table.state["bidders"][seat]

    def options() -> list[Bid]:
        return possible_bids(bidding, limit_of(table, team) if table.state["bidding"] == bidding else 0)

    kind, total = table.choose(team, BID, options, max(bids))
    if table.state["bidding"] != bidding:
        return  # a Team has left the fight, so the question is put afresh
    if kind == "pass":
        table.state["bidding"] = after_bid(bidding, total)
        if team.alive and not scene_due(table):
            table.event(PASSES, team, 0, None, "passes, and is out of the bidding" if total < max(bids) else "passes")
    elif all_agree(table, team, total):
        table.state["bidding"] = after_bid(table.state["bidding"], total)
        table.event(MATCHES if kind == "match" else RAISES, team, total)
        for unit in team.units:
            sacrifice(table, unit, total - bids[seat])


def close_auction(table: Table, bids: Sequence[int]) -> None:
    bidders: list[Actor] = table.state["bidders"]
    for seats in [] if scene_due(table) else by_bid(bids):
        tied = [bidders[seat] for seat in seats]
        place(table, [team for team in table.state["focus"] if team in tied])
    for key in ("bidders", "bidding", "refused"):
        table.state.pop(key, None)
    table.then(rank_teams)


def all_agree(table: Table, team: Actor, total: int) -> bool:
    """The Team's own player agreed by bidding. Nobody pays until every other member's player has too."""
    agreed = [team.player]
    for unit in team.units:
        if unit.player not in agreed:
            if not agrees(table, team, unit, total):
                return False
            agreed.append(unit.player)
    return total <= limit_of(table, team)


def agrees(table: Table, team: Actor, unit: Unit, total: int) -> bool:
    lower = possible_bids(table.state["bidding"], total - 1)

    def answers() -> list[str | int]:
        return ["accept", "refuse", *[bid[1] for bid in lower[1:]]] if total <= limit_of(table, team) else ["accept"]

    answer = table.choose(unit, CONSENT, answers, total)
    if answer != "accept":
        cap = answer if isinstance(answer, int) else lower[0][1]
        table.state.setdefault("refused", {})[team] = cap
        table.event(REFUSES, unit, cap, team)
    return answer == "accept"


def sacrifice(table: Table, unit: Unit, count: int) -> None:
    sources = pay_dice(table, unit, count, scene_stat(table))
    if sources:
        table.event(SACRIFICES, unit, count, None, sources)


def controller(teams: Sequence[Actor]) -> Actor | None:
    """The one player who decides for every member of these Teams, if there is one."""
    player = teams[0].player
    for team in teams:
        for unit in team.units:
            if unit.player is not player:
                return None
    return player


def place(table: Table, tied: Sequence[Actor]) -> None:
    """Put level Teams on the Tracker, in the order of their one controller, the Director or the fallback."""
    left = [team for team in tied if team.alive]
    who = controller(left) if left else None
    ask = WHO_GOES_FIRST
    if len(left) > 1 and who is None and not scene_due(table):
        dice_off = table.rule(STANDING_TIE) == "dice-off"
        table.event(
            STANDS, None, 1, None, "the Director" if table.hosted else "a dice-off" if dice_off else "listed order"
        )
        if table.hosted:
            who, ask = table.host, SETTLE
        elif dice_off:
            left = table.dice_off(left)

    def options() -> list[Actor]:
        return left[:1] if scene_due(table) else [team for team in left if team.alive] or left[:1]

    while left:
        first = left[0] if who is None else table.choose(who, ask, options)
        table.state["placed"].append(first)
        left.remove(first)


def second_chance(table: Table, unit: Unit) -> bool:
    cost = table.rule(REROLL_COST)
    if unit.has(TRAINED_DICE) < cost or not table.rule(REROLLS):
        return False

    def answers() -> list[bool]:
        return [True, False] if unit.has(TRAINED_DICE) >= cost and not scene_due(table) else [False]

    sources = pay_dice(table, unit, cost) if table.choose(unit, REROLL, answers, cost) else []
    if sources:
        table.event(REROLLED, unit, 1, None, sources)
    return len(sources) > 0


def join(table: Table, unit: Unit) -> None:
    table.put(unit, TRAINED_DICE, full_dice(unit))
    welcome(table, unit)


def leave(table: Table, unit: Unit) -> None:
    """The bid of a Team that has left the fight no longer needs beating."""
    if not unit.team.alive and unit.team in table.state.get("bidders", []):
        gone: int = table.state["bidders"].index(unit.team)
        bidding: Bidding = table.state["bidding"]
        bids, standing, seat = list(bidding[0]), list(bidding[1]), bidding[2]
        bids[gone], standing[gone] = 0, OUT
        table.state["bidding"] = tuple(bids), tuple(standing), seat


def check(game: Game) -> list[str]:
    stat = scene_stat(game)
    primaries = [primary_of(game, team) for team in game.teams]
    if len({focus_of(game, unit) for unit in primaries}) > 1:
        return []
    warning = ""
    if [unit for unit in primaries if stat not in unit.stat(FOCUS)]:
        warning = f"Every Team ties, because missing focus dice count as 0; give some, as in focus = {{ {stat} = 2 }}. "
    if not [team for team in game.teams if min([full_dice(unit, stat) for unit in team.units])]:
        fallback = "a dice-off" if game.rule(STANDING_TIE) == "dice-off" else "listed order"
        warning = warning or f"Every Team ties on {stat}. "
        warning += f"No Team has trained dice to bid, so with no Director to ask, {fallback} decides."
    return [warning.strip()] if warning else []


def panels(game: Game) -> list[Panel]:
    focus: dict[Actor, int] = game.state.get("focus", {})
    bidders: list[Actor] = game.state.get("bidders", [])
    rows = tracker_rows(game)
    if "placed" in game.state:
        unplaced = [team for team in focus if team not in game.state["placed"]]
        coming = [*game.state["placed"], *sorted(unplaced, key=lambda team: -focus[team])]
        rows = [Row(team, members(team), tags=["tied"] if team in bidders else []) for team in coming if team.alive]
    for row in rows:
        row.value = None if row.who is None else focus.get(row.who)
    bids: list[Row] = []
    for seat, team in enumerate(bidders):
        totals, standing, turn = game.state["bidding"]
        if team.alive:
            note = "" if game.any_hidden or standing[seat] == OUT else f"can go to {limit_of(game, team)}"
            state = "now" if seat == turn else "done" if standing[seat] == OUT else ""
            tags = ["out"] if standing[seat] == OUT else ["passed"] if standing[seat] == PASSED else []
            bids.append(Row(team, note, value=totals[seat], state=state, tags=tags))
    title = f"Tracker: {scene_stat(game).capitalize()}"
    return [Panel(LIST, title, rows, "focus"), Panel(BIDS, "Bids", bids, "d6 each"), dice_panel(game)]


SYSTEM: Final = System(
    "optional-core",
    play_round,
    title="Optional Core",
    summary="No dice: best stat first, ties settled by an all-pay auction.",
    source="The Optional System, third draft of initiative",
    aliases=["optional-system"],
    clauses=[
        Clause(RULE, "Characters fight in Teams, listed in order on the Tracker. The first Team holds the Edge and "
               "opens the series (a round). Only the Team with the Edge makes active rolls. The Director may split a "
               "Team that is physically parted."),
        Clause(RULE, "The Director names the stat that fits the scene: Body (speed), Sense (noticing) or Mind "
               "(anticipation). The first scene's is {stat}."),
        Clause(RULE, "Each Team names a primary character. Teams rank by that character's focus dice (d12s) in the "
               "stat. Nothing is rolled."),
        Clause(RULE, "Tied Teams negotiate by sacrificing trained dice (d6s) from skills, fighting styles and "
               "maneuvers that suit the stat. Alertness suits Sense; Diplomacy does not suit Body."),
        Clause(RULE, "Every member pays the same number, willingly, from any suitable sources. The member with least "
               "to give caps the Team. Bids compare per member, not in total."),
        Clause(RULE, "Bids add up. Matching is allowed and leaves the tie standing. The highest bid wins."),
        Clause(RULE, "Losers pay too. Sacrificed dice are never rolled and come back when the next scene starts."),
        Clause(RULE, "Villains and thugs may bid. A Team with fewer focus dice cannot buy its way up."),
        Clause(RULING, "The primary is the Team's best in the stat unless named. The Director's side opens the "
               "bidding, or otherwise the first listed."),
        Clause(RULING, "A Team may raise by any amount, match if it is behind, or pass. One that passes while behind "
               "is out. Each member's player accepts or refuses, and picks the sources; a refusal caps the Team. "
               "Bidding ends when all that remain pass in a row."),
        Clause(RULING, "The Director settles a tie that stands. With nobody to ask it goes by listed order or a "
               "dice-off (here: {standing_tie})."),
        Clause(RULING, "Three or more tied Teams hold one auction, ranked by final bid. Ties below first place "
               "negotiate too, but Teams with one controller are simply ordered by it."),
        Clause(RULING, "Each source lists the stats it suits; the Director may overrule. Part of a source may be "
               "spent. A trained die used in play is spent until the next scene too."),
        Clause(RULING, "The Edge passes down the Tracker as each Team finishes; the Director may hand it to another "
               "Team that has yet to act."),
        Clause(RULING, "The order holds for the scene. Splits, merges and newcomers take effect when a series starts; "
               "newcomers go last."),
        Clause(HOUSE, "Each member of the Team with the Edge takes {actions} actions."),
        Clause(HOUSE, "In a simulated fight trained dice that were not sacrificed buy one re-roll of a missed attack, "
               "at {reroll_cost} a re-roll, so that a bid costs something."),
    ],
    options=[STAT, STANDING_TIE, ACTIONS, REROLLS, REROLL_COST, SCENE_LENGTH],
    unit_keys=[FOCUS, TRAINED, PRIMARY],
    side_keys=[DIRECTOR],
    resources=[TRAINED_DICE],
    commands=[SPEND_DIE, NEW_SCENE, NAME_PRIMARY, OVERRULE, *TRACKER_COMMANDS],
    check=check,
    start=begin_fight,
    join=join,
    leave=leave,
    second_chance=second_chance,
    panels=panels,
    round_name="Series",
    tactics="optional-core",
)  # fmt: skip
