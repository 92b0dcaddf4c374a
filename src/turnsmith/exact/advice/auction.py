"""The best bid in an Optional Core auction, for the tactician."""

from fractions import Fraction

from turnsmith.bots.tactics.optional_core import Terms
from turnsmith.engine.scenario import Scenario
from turnsmith.errors import TooLarge
from turnsmith.exact.auction_tree import QUICK_BUDGET, AuctionTree
from turnsmith.systems.optional_core import Bidding


def advise(scenario: Scenario, terms: Terms, bidding: Bidding, worth: float) -> int | None:
    """The Team's bid once it has had its say, or None if the auction is too large to solve."""
    try:
        tree = AuctionTree(terms, bidding, QUICK_BUDGET)
    except TooLarge:
        return None
    picks, _ = tree.best_play(Fraction(str(worth)))
    return tree.moves[tree.start][picks[tree.start]][0][1]
