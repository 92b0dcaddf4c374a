"""Many games of one scenario on one table."""

from collections.abc import Sequence

from turnsmith.engine.bot import Bot
from turnsmith.engine.checkpoint import freeze, thaw
from turnsmith.engine.resume import Resume
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.simulate import Simulate
from turnsmith.engine.table import Table


class Simulation:
    """Set `table.watcher` to hear the games."""

    def __init__(self, scenario: Scenario, bots: Sequence[Bot]) -> None:
        self.table = Table(scenario)
        self.driver = Simulate(self.table, bots)
        self._looks_back = any(bot.looks_back for bot in bots)
        self._opening = freeze(self.table)

    def play(self, seed: int, game: int) -> Table:
        """Play game number `game` of the run with this seed, and return the table as it ends."""
        table = self.table
        thaw(table, self._opening)
        self.driver.start(seed, game)
        table.driver = Resume(table, self.driver) if self._looks_back else self.driver
        table.play()
        return table
