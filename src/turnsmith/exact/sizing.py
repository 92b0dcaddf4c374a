"""Refuses at once a walk that is far beyond its budget, going by a few random paths through it."""

from collections import Counter
from typing import Any

from turnsmith.engine.checkpoint import freeze, thaw
from turnsmith.engine.streams import Stream
from turnsmith.errors import TooLarge
from turnsmith.exact.graph import Ending
from turnsmith.exact.walk import Fork, Walk

_LONGEST_SAMPLE = 30  # times the first, while the size stays in doubt
_SAMPLE_SHARE = 20  # the sample ends once asking bots again has cost one part in so many of the budget
_CLEARLY_SMALL = 20
_MARGIN = 5  # a short sample is rough, so anything nearer than this is sampled for longer


def check_size(walk: Walk, ending: Ending, budget: int, sample: int = 300) -> None:
    table = walk.table
    start = freeze(table)
    stream = Stream()
    cost = 1 + len(table.roster)
    visits: Counter[tuple[Any, ...]] = Counter()
    runs = 0
    ways = 1

    def anywhere(fork: Fork) -> int:
        # Knuth's estimate: the product of the widths along a random path averages the number of paths.
        nonlocal ways
        ways *= fork.width
        return stream.below(fork.width)

    at = start
    try:
        for taken in range(1, _LONGEST_SAMPLE * sample + 1):
            ways = 1
            walk.steer(at, anywhere)
            runs += 0 if at.key in visits else ways
            visits[at.key] += 1
            ended = walk.outcome is not None or table.over or ending(table) is not None
            at = start if ended else freeze(table)
            last = taken == _LONGEST_SAMPLE * sample or cost * walk.bot_runs > budget // _SAMPLE_SHARE
            if last or taken % sample == 0:
                steps = cost * runs * _states(visits) // len(visits)
                if steps > (budget if last else _MARGIN * budget):
                    needs = f"at least {min(steps // budget, 10**6):,} times" if steps > 2 * budget else "more than"
                    raise TooLarge(
                        f"This is too large to work out exactly: a sample suggests that it needs {needs} "
                        f"the budget of {budget:,} steps."
                    )
                if last or steps < budget // _CLEARLY_SMALL:
                    return
    finally:
        walk.trail = []
        walk.bot_runs = 0
        thaw(table, start)


def _states(visits: Counter[tuple[Any, ...]]) -> int:
    """Chao's lower bound on how many there are, from how many were met once and twice."""
    times = Counter(visits.values())
    return len(visits) + times[1] * (times[1] - 1) // (2 * times[2] + 2)
