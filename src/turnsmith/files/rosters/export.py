"""Writes a roster's units as the sides of a scenario."""

from typing import Any

from turnsmith.errors import BadInput
from turnsmith.files.limits import MAX_SIDES, MAX_UNITS
from turnsmith.files.rosters.roster import Roster


def unit_entry(row: dict[str, Any]) -> dict[str, Any]:
    """A roster's row as a scenario's unit."""
    return {key: value for key, value in row.items() if key != "side" and value is not None}


def enlist(sides: list[dict[str, Any]], roster: Roster, default_side: str | None = None) -> None:
    """Add each unit to the side that it names, made if need be. `red` and `Red` are one side."""
    known = {str(side.get("name", "")).strip().casefold(): side for side in sides}
    for row in roster.units:
        name = row["side"] or default_side
        if not name:
            raise BadInput(
                f"the roster does not say which side {row['name']} is on. "
                "Add a side column, or put the roster key under one of the [[sides]]."
            )
        if name.casefold() not in known:
            sides.append(known.setdefault(name.casefold(), {"name": name, "units": []}))
        known[name.casefold()]["units"].append(unit_entry(row))
    total = sum(row["count"] or 1 for row in roster.units)
    for found, limit, noun in ((total, MAX_UNITS, "units"), (len(sides), MAX_SIDES, "sides")):
        if found > limit:
            raise BadInput(f"{roster.source} has {found:,} {noun}, and a scenario may have {limit:,}.")


def scenario_toml(roster: Roster, system: str, default_side: str) -> str:
    import tomli_w

    # Table by table, because tomli_w would squeeze short units into inline arrays that are hard to edit.
    blocks = [tomli_w.dumps({"system": system})]
    sides: list[dict[str, Any]] = []
    enlist(sides, roster, default_side)
    for side in sides:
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
