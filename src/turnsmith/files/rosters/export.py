"""Writes a roster's units as the sides of a scenario."""

from typing import Any

from turnsmith.errors import BadInput
from turnsmith.files.limits import MAX_SIDES, MAX_UNITS
from turnsmith.files.rosters.roster import Roster


def sides_of(roster: Roster, default_side: str) -> list[dict[str, Any]]:
    """A scenario's `sides`. Units with no side join `default_side`; `red` and `Red` are one side."""
    sides: dict[str, dict[str, Any]] = {}
    for unit in roster.units:
        name = unit["side"] or default_side
        side = sides.setdefault(name.casefold(), {"name": name, "units": []})
        side["units"].append({key: value for key, value in unit.items() if key != "side" and value is not None})
    total = sum(unit["count"] or 1 for unit in roster.units)
    for found, limit, noun in ((total, MAX_UNITS, "units"), (len(sides), MAX_SIDES, "sides")):
        if found > limit:
            raise BadInput(f"{roster.source} has {found:,} {noun}, and a scenario may have {limit:,}.")
    return list(sides.values())


def scenario_toml(roster: Roster, system: str, default_side: str) -> str:
    import tomli_w

    # Table by table, because tomli_w would squeeze short units into inline arrays that are hard to edit.
    blocks = [tomli_w.dumps({"system": system})]
    for side in sides_of(roster, default_side):
        blocks.append("[[sides]]\n" + tomli_w.dumps({"name": side["name"]}))
        for unit in side["units"]:
            blocks.append("[[sides.units]]\n" + "".join(f"{key} = {inline(unit[key])}\n" for key in unit))
    return "\n".join(blocks)


def inline(value: Any) -> str:
    """A value as TOML on one line, which is also how it is typed in a cell."""
    import tomli_w

    if value is None:
        return '""'
    if isinstance(value, dict):
        keys = (tomli_w.dumps({key: 0}).removesuffix(" = 0\n") for key in value)
        pairs = (
            f"{key} = {inline(inner)}" for key, inner in zip(keys, value.values(), strict=True) if inner is not None
        )
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")
