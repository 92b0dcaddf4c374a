"""One stored game for each built-in system. After a deliberate change: python tests/playthroughs/regenerate.py"""

from pathlib import Path

from turnsmith.engine.events import HEADING
from turnsmith.files import catalogue
from turnsmith.files.journals import start_game
from turnsmith.files.scenarios import load

FOLDER = Path(__file__).parent
SEED = 1
MOST_LINES = 250


def playthrough(system):
    """The starter's game: its opening in full, and then how it ended."""
    game = start_game(load(system), seed=SEED)
    events = [record for record in game.records if record.get("text")]
    lines = [f"turnsmith replay {system} --seed {SEED} --game 0"]
    for event in events[:MOST_LINES]:
        indent = "\n" if event["level"] == HEADING else "" if event["kind"] == "activation" else "  "
        lines.append(indent + event["text"])
    if len(events) > MOST_LINES:
        lines += ["", f"{len(events) - MOST_LINES} lines later, in round {events[-1]['round']}: {events[-1]['text']}"]
    lines += ["", *(f"{unit.name} is left with {unit.hp} HP" for unit in game.table.units)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for name in catalogue.BUILT_IN:
        (FOLDER / f"{name}.txt").write_text(playthrough(name), encoding="utf-8", newline="\n")
