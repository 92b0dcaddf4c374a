"""Works out Foundry's formulas, such as `@prof * 2`. They are parsed, never run."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, Final

_OPERATORS: Final[dict[type, Callable[..., Any]]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FUNCTIONS: Final[dict[str, Callable[..., Any]]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "min": min,
    "max": max,
}
_MAX_LENGTH: Final = 100


def work_out(formula: object, known: Mapping[str, int]) -> int | None:
    """A formula's value, 0 for a blank, or None if it has dice, an unknown term or a fraction."""
    text = "" if formula is None else str(formula).strip().lower().replace("−", "-")
    if not text:
        return 0
    if len(text) > _MAX_LENGTH:
        return None
    text = re.sub(r"@([a-z.]+)", lambda found: f"({known.get(found[1], '?')})", text)
    if not re.fullmatch(r"(?:[-+*/(),. 0-9]|floor|ceil|min|max)+", text) or re.search(r"[0-9.][a-z]", text):
        return None
    try:
        value = _value(ast.parse(text, mode="eval").body)
        return int(value) if value == int(value) else None
    except (SyntaxError, ArithmeticError, KeyError, TypeError, ValueError):
        return None


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.UnaryOp):
        return _OPERATORS[type(node.op)](_value(node.operand))
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return _FUNCTIONS[node.func.id](*map(_value, node.args))
    raise ValueError(node)
