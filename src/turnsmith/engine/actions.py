"""What a unit may do, as the arena offers it and a system budgets it."""

from __future__ import annotations

from typing import Final

from turnsmith.compiling import mypyc_attr
from turnsmith.engine.actors import Unit

MOVE: Final = "move"
ATTACK: Final = "attack"
OTHER: Final = "other"


@mypyc_attr(free_list_len=1)
class Action:
    """`kind` is MOVE, ATTACK or OTHER. `cost` is in action points, for the systems that count them.

    `name` says which one within the kind (a weapon, a jump), and only the arena reads it.
    """

    def __init__(
        self,
        kind: str,
        actor: Unit,
        cost: int,
        target: Unit | None = None,
        x: float = 0.0,
        y: float = 0.0,
        name: str = "",
    ) -> None:
        self.kind = kind
        self.actor = actor
        self.cost = cost
        self.target = target
        self.x = x
        self.y = y
        self.name = name
        self.below: Action | None = None  # while it is declared: the one declared before it


class Allowance:
    """Which actions a system lets a unit declare.

    `points` is None where actions are counted. Otherwise it is the longest walk, in action points.
    `stride` caps one move, in the arena's own measure, where a system wants to check after every step.
    """

    def __init__(
        self,
        move: bool = True,
        attack: bool = True,
        other: bool = True,
        points: int | None = None,
        stride: int | None = None,
        may_pass: bool = True,
    ) -> None:
        self.move = move
        self.attack = attack
        self.other = other
        self.points = points
        self.stride = stride
        self.may_pass = may_pass

    def allows(self, kind: str) -> bool:
        return self.move if kind == MOVE else self.attack if kind == ATTACK else self.other


ANY_ACTION: Final = Allowance()
