"""Text and signs for the terminal. Whatever came from a user or a file passes through `ink`."""

import re
import sys

from rich.text import Text

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = str.maketrans("▶✓✗♥●○·█░├└│─—›×", ">+x#*o.#-+`|-->x")
SIDE_COLOURS = ("bright_red", "bright_blue", "green", "yellow", "magenta", "cyan")
_NAMED = {"red": 0, "blue": 1, "green": 2, "gold": 3, "yellow": 3, "violet": 4, "purple": 4, "grey": 5}


def ink(text: object, style: str = "") -> Text:
    return Text(_CONTROLS.sub("?", str(text)), style)


def sign(signs: str) -> str:
    """The signs, or ASCII stand-ins on a terminal that lacks them."""
    return signs if "utf" in (sys.stdout.encoding or "").lower() else signs.translate(_PLAIN)


def side_colours(names: list[str]) -> list[str]:
    """A side named for a colour gets it, and the others take what is left."""
    named = [_NAMED.get(name.casefold()) for name in names]
    spare = [index for index in range(len(SIDE_COLOURS)) if index not in named] or list(range(len(SIDE_COLOURS)))
    turns = iter(spare * len(names))
    return [SIDE_COLOURS[next(turns) if index is None else index] for index in named]
