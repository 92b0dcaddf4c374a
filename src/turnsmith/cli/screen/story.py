"""Narration: one line an event."""

from collections.abc import Callable, Iterable

from rich.text import Text

from turnsmith.cli.ink import ink, side_colours, sign
from turnsmith.engine.events import DETAIL, HEADING
from turnsmith.engine.live import Record
from turnsmith.engine.views import Json, Viewer

_LOUD = {"damage": "red", "out": "bold red", "interrupt": "bold yellow", "edit": "italic", "heal": "green"}
_OUTER = ("activation", "skip", "order")


def told(records: Iterable[Record], viewer: Viewer) -> list[Json]:
    return [event for event in map(viewer.event, records) if event is not None]


def draw_event(event: Json, colour_of: Callable[[str | None], str]) -> Text:
    colour = colour_of(event.get("who"))
    if event["level"] >= HEADING:
        return ink(f"{sign('──')} {event['text']} {sign('──')}", f"bold {colour}")
    if event["kind"] in _OUTER:
        return ink(event["text"], f"bold {colour}")
    style = "dim" if event["level"] <= DETAIL else _LOUD.get(event["kind"], "")
    line = ink(f"  {event['text']}", style)
    name = (event.get("who") or "").rpartition(":")[2]
    if name and event["text"].startswith(name):
        line.stylize(colour, 2, 2 + len(name))
    return line


def stored_colours(sides: object) -> Callable[[str | None], str]:
    """Colours by the names in a journal's scenario, which is all there is to go on without the rule."""
    listed = _named(sides)
    by_name: dict[str, str] = {}
    for side, colour in zip(listed, side_colours([side["name"] for side in listed]), strict=True):
        by_name |= {each["name"]: colour for each in [*_named(side.get("units")), side]}

    def colour_of(id: str | None) -> str:
        words = (id or "").rpartition(":")[2].split()
        stems = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        return next((by_name[stem] for stem in stems if stem in by_name), "")

    return colour_of


def _named(entries: object) -> list[Json]:
    listed = entries if isinstance(entries, list) else []
    return [entry for entry in listed if isinstance(entry, dict) and isinstance(entry.get("name"), str)]
