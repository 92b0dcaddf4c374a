"""Does each bot beat the one before it in Dagger Lords? python benchmarks/ladder.py [GAMES]"""

import sys
from itertools import pairwise

import turnsmith


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    for weaker, stronger in pairwise(["random", "brawler", "tactician", "search"]):
        scenario = turnsmith.load("dagger-lords", bots=[f"Red={stronger}", f"Blue={weaker}"])
        wins = turnsmith.playtest(scenario, games=games, seed=1)["win_rate"]["Red"]
        print(f"{stronger} beats {weaker}: {wins['value']:.1%} ({wins['low']:.1%} to {wins['high']:.1%}); even is 50%")


if __name__ == "__main__":
    main()
