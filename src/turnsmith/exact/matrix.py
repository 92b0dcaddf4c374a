"""The linear program for a sealed choice between two sides whose interests are opposed."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

N = TypeVar("N", Fraction, float)

_SMALL = 400  # cells; below this, calling SciPy costs more than the whole solution


def equilibrium(payoffs: Sequence[Sequence[N]]) -> tuple[list[N], list[N]]:
    """How often the row side, who gets the payoff, and the column side should take each option.

    Fractions give an exact answer, which SciPy cannot, so those go through the simplex method here.
    """
    number = type(payoffs[0][0])
    columns = list(zip(*payoffs, strict=True))
    row = max(range(len(payoffs)), key=lambda at: min(payoffs[at]))
    column = min(range(len(columns)), key=lambda at: max(columns[at]))
    if min(payoffs[row]) >= max(columns[column]):
        return [number(at == row) for at in range(len(payoffs))], [number(at == column) for at in range(len(columns))]
    least = min(map(min, payoffs))
    spread = max(map(max, payoffs)) - least
    positive = [[1 + (payoff - least) / spread for payoff in line] for line in payoffs]
    large = number is float and len(payoffs) * len(columns) > _SMALL
    for_rows, for_columns = _highs(positive) if large else _simplex(positive, number)
    return _shares(for_rows), _shares(for_columns)


def _shares(weights: list[Any]) -> list[Any]:
    total = sum(map(abs, weights))
    return [abs(weight) / total for weight in weights]


def _simplex(payoffs: Sequence[Sequence[Any]], number: Any) -> tuple[list[Any], list[Any]]:
    """Maximise sum(y) with payoffs @ y <= 1, by Bland's rule. The dual is the rows' strategy."""
    rows, columns = len(payoffs), len(payoffs[0])
    slack = 1e-11 if number is float else 0
    table = [[*line, *(number(at == row) for at in range(rows)), number(1)] for row, line in enumerate(payoffs)]
    table.append([number(-1)] * columns + [number(0)] * (rows + 1))
    basis = list(range(columns, columns + rows))
    while (enters := next((at for at in range(columns + rows) if table[-1][at] < -slack), None)) is not None:
        able = [row for row in range(rows) if table[row][enters] > slack]
        _, _, leaves = min((table[row][-1] / table[row][enters], basis[row], row) for row in able)
        pivot = [cell / table[leaves][enters] for cell in table[leaves]]
        table = [[cell - line[enters] * part for cell, part in zip(line, pivot, strict=True)] for line in table]
        table[leaves] = pivot
        basis[leaves] = enters
    solution = {variable: table[row][-1] for row, variable in enumerate(basis)}
    return table[-1][columns:-1], [solution.get(column, number(0)) for column in range(columns)]


def _highs(payoffs: Sequence[Sequence[Any]]) -> tuple[list[Any], list[Any]]:
    from scipy.optimize import linprog

    solved = linprog([-1.0] * len(payoffs[0]), A_ub=payoffs, b_ub=[1.0] * len(payoffs), method="highs")
    return solved.ineqlin.marginals.tolist(), solved.x.tolist()
