"""Unit keys that more than one system reads."""

from typing import Final

from turnsmith.rules import COMMON, Option

INITIATIVE_BONUS: Final = Option("initiative", 0, "The modifier to its initiative roll.", COMMON, low=-100, high=100)
TURNS: Final = Option("turns", 1, "How many turns it has in a round.", COMMON, low=1, high=20)
QUALITY: Final = Option("quality", 6, "What a unit must roll, or more, to activate.", COMMON, low=1, high=100)
