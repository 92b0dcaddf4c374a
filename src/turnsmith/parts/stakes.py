"""Totals for an order that come from cards or bids."""

from typing import Final

from turnsmith.parts.ordering import TOTALS
from turnsmith.parts.points import points_of
from turnsmith.rules import HOUSE, Actor, Ask, Event, Option, Table

DECK: Final = Option(
    "deck", 0, "Cards in the deck, numbered from 1. With 0 there is one for each who draws.", HOUSE, low=0, high=1000
)
MAX_BID: Final = Option("max_bid", 4, "The most points that anyone may bid.", HOUSE, low=1, high=100)

DRAW_CARD: Final = Ask("draw-card", "Which card does {who} draw?", lambda card: f"card {card}")
BID: Final = Ask("bid", "How many points does {who} bid to go first?", lambda points: f"Bid {points}")
HOLDS: Final = Event("card", "{who} holds card {n}")
BIDS_MADE: Final = Event("bid", "{who} bids {n}", counts="points bid")


def draw_cards(table: Table, drawers: list[Actor]) -> list[int]:
    """One each from a shuffled deck. If it runs out, another is opened, and then cards may tie."""
    cards: list[int] = []
    deck: dict[int, int] = {}
    for who in drawers:
        if not deck:
            deck = dict.fromkeys(range(1, (table.rule(DECK) or len(drawers)) + 1), 1)
        cards.append(_draw_card(table, who, deck))
    return cards


def _draw_card(table: Table, who: Actor, deck: dict[int, int]) -> int:
    """0 if the host removes the drawer first."""
    card = table.draw(who, DRAW_CARD, lambda: deck if who.alive else {})
    if card is None:
        return 0
    del deck[card]
    table.event(HOLDS, who, card)
    return card


def sealed_bids(table: Table, bidders: list[Actor]) -> list[int]:
    bids = table.sealed(BID, lambda: {who: _possible_bids(table, who) for who in bidders})
    for who in bidders:
        if who.alive:
            table.event(BIDS_MADE, who, bids[who])
    return [bids[who] for who in bidders]


def open_bids(table: Table, bidders: list[Actor]) -> list[int]:
    """Each bids once, knowing the bids so far. Whoever led the last order bids first."""
    places = {who: place for place, who in enumerate(table.order)}
    bids: dict[Actor, int] = {}
    table.state[TOTALS] = bids
    for who in sorted(bidders, key=lambda bidder: places.get(bidder, len(places))):
        bids[who] = _open_bid(table, who)
        if who.alive:
            table.event(BIDS_MADE, who, bids[who])
    return [bids[who] for who in bidders]


def _open_bid(table: Table, who: Actor) -> int:
    return table.choose(who, BID, lambda: _possible_bids(table, who))


def _possible_bids(table: Table, who: Actor) -> list[int]:
    return list(range(min(table.rule(MAX_BID), points_of(who)) + 1))
