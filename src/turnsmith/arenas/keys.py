"""Places and targets, as scenarios and answers name them in every arena."""

from typing import Any, Final

from turnsmith.engine.actors import Unit
from turnsmith.engine.options import Option
from turnsmith.errors import BadInput, IllegalAnswer, near_miss, quoted

_COORDINATE: Final = Option("at", 0.0, "")


def _read_place(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise BadInput(f"at must be two numbers, such as [2, 2], not {quoted(value)}.")
    numbers = [_COORDINATE.check(part) for part in value]
    return [int(number) if number == int(number) else number for number in numbers]


AT: Final[Option[Any]] = Option("at", None, "Where it starts, as [x, y] from the top left.", read=_read_place)


def find_foe(unit: Unit, name: str) -> Unit:
    foes = unit.side.foes
    named = [foe for foe in foes if foe.name == name]
    named = named or [foe for foe in foes if foe.name.casefold() == name.strip().casefold()]
    if len(named) != 1:
        raise IllegalAnswer(f"{quoted(name)} is not an enemy in play. {near_miss(name, [foe.name for foe in foes])}")
    return named[0]
