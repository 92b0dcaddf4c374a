"""Looks into other programs' JSON, where any part may be missing or of another type."""

from typing import Any

from turnsmith.errors import BadInput, quoted


def field(value: Any, *path: str) -> Any:
    """The value at a path of keys in any letter case, or None."""
    for key in path:
        if not isinstance(value, dict):
            return None
        if key in value:
            value = value[key]
        else:
            wanted = key.lower()
            value = next((inner for name, inner in value.items() if name.strip().lower() == wanted), None)
    return value


def listed(value: Any, *path: str) -> list[Any]:
    """The items of the list or table at a path, or none."""
    found = field(value, *path)
    return list(found.values()) if isinstance(found, dict) else found if isinstance(found, list) else []


def name_of(entry: Any) -> str:
    name = field(entry, "name")
    if name is None or (isinstance(name, str | int) and not isinstance(name, bool)):
        return "" if name is None else str(name)
    raise BadInput(f"the name must be text, not {quoted(name)}.")
