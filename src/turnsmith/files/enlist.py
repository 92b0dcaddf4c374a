"""Puts a roster's units into a scenario's sides."""

from pathlib import Path

from turnsmith.errors import BadInput
from turnsmith.files.catalogue import all_unit_keys
from turnsmith.files.rosters import Roster, read_roster
from turnsmith.files.text import read_bytes
from turnsmith.files.validation import Data


def enlist_file(data: Data, path: Path, side: Data | None) -> None:
    enlist(data, read_roster(read_bytes(path), str(path), all_unit_keys()), side)


def enlist(data: Data, roster: Roster, side: Data | None = None) -> None:
    """All go to `side` if one is given. Otherwise each goes to the side that it names, made if need be."""
    sides = {str(known.get("name", "")).strip().casefold(): known for known in data["sides"]}
    for row in roster.units:
        home = side
        if home is None:
            if not row.get("side"):
                raise BadInput(
                    f"the roster does not say which side {row['name']} is on. "
                    "Add a side column, or put the roster key under one of the [[sides]]."
                )
            if row["side"].casefold() not in sides:
                sides[row["side"].casefold()] = {"name": row["side"], "units": []}
                data["sides"].append(sides[row["side"].casefold()])
            home = sides[row["side"].casefold()]
        unit = {key: value for key, value in row.items() if value is not None and key != "side"}
        home.setdefault("units", []).append(unit)
