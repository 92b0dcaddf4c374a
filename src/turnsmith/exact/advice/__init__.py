"""Solved strategies for bots, as plain data. Each topic is a file here that defines advise(scenario, *question)."""

from importlib import import_module
from typing import Any

from turnsmith.engine.scenario import Scenario


def advise(scenario: Scenario, topic: str, question: tuple[Any, ...]) -> Any:
    return import_module(f"{__name__}.{topic}").advise(scenario, *question)
