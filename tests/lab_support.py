"""What the lab's tests share."""

from pathlib import Path

from turnsmith.files.scenarios import load

RULES = Path(__file__).parent / "lab" / "rules"
RACE = str(RULES / "race.py")


def race(**rules):
    return load(RACE, rules=rules)


def race_odds(needs=5):
    """The first side's chance of winning, and the mean number of rounds."""
    ends = 1 - 5 / 6 * (needs - 1) / 6
    return 1 / 6 / ends, 1 / ends


def untimed(document):
    """A result's JSON, less what the seed does not fix."""
    if isinstance(document, dict):
        return {key: untimed(value) for key, value in document.items() if key != "timing"}
    return [untimed(value) for value in document] if isinstance(document, list) else document


def values(estimates):
    return {key: estimate.value for key, estimate in estimates.items()}


class StopAfter:
    """Pass `**StopAfter(n).hooks` to stop a run once it has played so many games."""

    def __init__(self, games):
        self.done = 0
        self.hooks = {"progress": self.note, "stop": lambda: self.done >= games}

    def note(self, done, planned):
        self.done = done
