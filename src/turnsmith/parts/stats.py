"""Unit keys that more than one system reads."""

from typing import Final

from turnsmith.rules import COMMON, Option

INITIATIVE_BONUS: Final = Option("initiative", 0, "The modifier to its initiative roll.", COMMON, low=-100, high=100)
