"""One game of a playtest, as a frame for each thing that happens."""

from typing import Any, Final

from turnsmith.bots.catalogue import make_bots
from turnsmith.engine.events import DETAIL
from turnsmith.engine.scenario import Scenario
from turnsmith.engine.simulation import Simulation
from turnsmith.engine.views import Viewer, table_view
from turnsmith.lab.example import Narrator

Json = dict[str, Any]

MAX_FRAMES: Final = 3000
MAX_UNITS_DRAWN: Final = 40_000  # over all frames


class _Full(Exception):
    pass


def example(scenario: Scenario, seed: int, game: int) -> Json:
    """A frame's `view` holds only the keys that changed since the frame before. Rolls go with what they decide."""
    simulation = Simulation(scenario, make_bots(scenario))
    table = simulation.table
    most = min(MAX_FRAMES, MAX_UNITS_DRAWN // max(1, len(table.roster)))
    viewer = Viewer(host=True)
    frames: list[Json] = []
    details: list[str] = []
    shown: Json = {}

    def hear(record: Json) -> None:
        if record["level"] == DETAIL:
            details.append(record["text"])
            return
        if len(frames) == most:
            raise _Full
        acting = table.active
        view = {**table_view(table, viewer), "commands": [], "turn": None if acting is None else {"id": acting.id}}
        changed = {key: value for key, value in view.items() if key not in shown or shown[key] != value}
        shown.update(changed)
        frames.append({"kind": record["kind"], "text": record["text"], "details": list(details), "view": changed})
        details.clear()

    table.watcher = Narrator(table, hear)
    try:
        simulation.play(seed, game)
    except _Full:
        return {"seed": seed, "game": game, "frames": frames, "cut_short": True}
    return {"seed": seed, "game": game, "frames": frames, "cut_short": False}
