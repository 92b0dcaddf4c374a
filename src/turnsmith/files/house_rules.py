"""Loads a user's own system: a Python file that defines SYSTEM, or an installed entry point."""

import hashlib
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType

from turnsmith.engine.system import System
from turnsmith.errors import BadInput
from turnsmith.files.text import decode, read_bytes

ENTRY_POINTS = "turnsmith.systems"


def load_rule_file(path: Path) -> System:
    return load_rule_source(decode(read_bytes(path), str(path)), str(path.resolve()))


@cache
def load_rule_source(source: str, filename: str) -> System:
    """Run a rule's text, once: checkpoints compare steps by identity."""
    module = ModuleType("turnsmith_rule_" + hashlib.sha256(f"{filename}\n{source}".encode()).hexdigest()[:16])
    module.__file__ = filename
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, filename, "exec"), module.__dict__)
    except SyntaxError as error:
        raise BadInput(f"{filename}, line {error.lineno}: {error.msg}.") from None
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
        place = f", line {lines[-1]}" if lines else ""
        raise BadInput(f"{filename}{place}: {type(error).__name__}: {error}") from None
    system = getattr(module, "SYSTEM", None)
    if not isinstance(system, System):
        raise BadInput(f'{filename} must define its rule as SYSTEM = System("a-name", play_round).')
    return system


@cache
def installed_names() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=ENTRY_POINTS).names)


def load_installed(name: str) -> System:
    from importlib.metadata import entry_points

    point = entry_points(group=ENTRY_POINTS)[name]
    try:
        system = point.load()
    except Exception as error:
        raise BadInput(f"The installed system '{name}' ({point.value}) failed to load: {error}") from None
    if not isinstance(system, System):
        raise BadInput(f"The installed system '{name}' must point at a System, as in my_rule:SYSTEM.")
    return system
