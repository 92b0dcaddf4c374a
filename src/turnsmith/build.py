"""Which version this is, and whether its core is compiled."""

from importlib.metadata import version


def is_compiled() -> bool:
    from turnsmith.engine import table

    return not table.__file__.endswith(".py")


def describe() -> str:
    return f"turnsmith {version('turnsmith')} ({'compiled' if is_compiled() else 'plain Python'})"
