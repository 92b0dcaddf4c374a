"""Gives each side a colour, and each unit a two-letter mark for the map and for typing."""

from collections import Counter
from string import ascii_lowercase, ascii_uppercase

from rich.text import Text

from turnsmith.cli.ink import ink, side_colours
from turnsmith.engine.views import Json

_NUMERALS = "123456789" + ascii_lowercase


class Cast:
    def __init__(self, shown: Json) -> None:
        sides = shown["sides"]
        self.colours = dict(zip([s["id"] for s in sides], side_colours([s["name"] for s in sides]), strict=True))
        letter: dict[str, str] = {}
        for side in sides:
            spare = set(ascii_uppercase) - set(letter.values())
            letter[side["id"]] = next(each for each in side["name"].upper() + ascii_uppercase if each in spare)
        self.marks: dict[str, str] = {}
        counted: Counter[str] = Counter()
        # Hidden units come last, so that a mark means the same in the host's view as in a player's.
        for unit in sorted(shown["units"], key=lambda unit: unit["hidden"]):
            place = counted[unit["side"]]
            counted[unit["side"]] += 1
            self.marks[unit["id"]] = letter[unit["side"]] + (_NUMERALS[place] if place < len(_NUMERALS) else "*")
        for member in shown["units"] + shown["players"]:
            self.colours[member["id"]] = self.colours[member["side"]]
        for index, side in enumerate(sides):
            self.colours[f"team:{index}"] = self.colours[side["id"]]

    def colour(self, id: str | None) -> str:
        id = id or ""
        return self.colours.get(":".join(id.split(":")[:2]) if id.startswith("team:") else id, "")

    def mark(self, id: str, style: str = "") -> Text:
        return ink(self.marks.get(id, "  "), f"bold {self.colour(id)} {style}")
