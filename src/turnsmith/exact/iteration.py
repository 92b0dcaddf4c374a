"""Value iteration, in floating point, for games whose states recur. One sweep adds one round to the game."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from turnsmith.errors import TooLarge
from turnsmith.exact.graph import LEAF, PLAIN, ROUND, Graph, Layers
from turnsmith.exact.solver import sealed_play
from turnsmith.exact.walk import CHANCE, CHOICE, SEALED

Values = NDArray[np.float64]

_SETTLED = 1e-12
_MAX_PASSES = 100_000


def iterate(
    graph: Graph, payoff: Callable[[Any], Sequence[Any]], unfinished: Sequence[Any], rounds: int
) -> tuple[Values, bool]:
    """Every node's value with so many rounds to go, and whether more rounds would leave them as they are.

    `unfinished` is the payoff when the rounds run out.
    """
    layers = Layers(graph, cut_rounds=True)
    sweep = _Sweep(graph, layers)
    nothing = np.array(unfinished, dtype=float)
    values = np.tile(nothing, (len(graph.kind), 1))
    for outcome, node in graph.leaves.items():
        values[node] = np.array(payoff(outcome), dtype=float)
    starts = np.flatnonzero(sweep.kind == ROUND)
    within = np.flatnonzero((sweep.kind != ROUND) & (sweep.kind != LEAF))
    passes = 0
    for _ in range(rounds + 1):
        if layers.loops:
            values[within] = nothing
        while True:
            before = values.copy() if layers.loops else values
            sweep.run(values)
            passes += 1
            if not layers.loops or np.abs(values - before).max() < _SETTLED / 10:
                break
            if passes > _MAX_PASSES + rounds:
                raise TooLarge(f"The values did not settle in {_MAX_PASSES:,} passes.")
        longer = values[sweep.edges[sweep.first[starts]]]
        if not len(starts) or np.abs(longer - values[starts]).max() < _SETTLED:
            return values, True
        values[starts] = longer
    return values, False


class _Sweep:
    """The nodes in batches of one kind, ordered so that each batch needs only those before it."""

    def __init__(self, graph: Graph, layers: Layers) -> None:
        self.graph = graph
        self.kind = np.array(graph.kind, dtype=np.int8)
        self.first = np.array(graph.first, dtype=np.int64)
        self.edges = np.array(graph.edges, dtype=np.int32)
        self.width = np.array(graph.width, dtype=np.int32)
        self.batches: list[Callable[[Values], None]] = []
        nodes = np.flatnonzero((self.kind != ROUND) & (self.kind != LEAF))
        keys = np.stack([self.width[nodes], self.kind[nodes], np.array(layers.height, dtype=np.int32)[nodes]])
        order = np.lexsort(keys)
        breaks = np.flatnonzero(np.diff(keys[:, order]).any(axis=0)) + 1
        makers = {CHANCE: self._chance, CHOICE: self._choice, SEALED: self._sealed, PLAIN: self._plain}
        for batch in np.split(nodes[order], breaks) if len(nodes) else ():
            children = self.edges[self.first[batch][:, None] + np.arange(self.width[batch[0]])]
            self.batches.append(makers[int(self.kind[batch[0]])](batch, children))

    def run(self, values: Values) -> None:
        for batch in self.batches:
            batch(values)

    def _plain(self, nodes: Any, children: Any) -> Callable[[Values], None]:
        def run(values: Values) -> None:
            values[nodes] = values[children[:, 0]]

        return run

    def _chance(self, nodes: Any, children: Any) -> Callable[[Values], None]:
        each = [self.graph.detail[node] for node in nodes.tolist()]
        shares = {odds: [weight / odds.out_of for weight in odds.weights] for odds in set(each)}
        starts = np.arange(0, children.size + 1, children.shape[1], dtype=np.int32)
        cells = np.array([shares[odds] for odds in each]).ravel()
        matrix = csr_array((cells, children.ravel(), starts), shape=(len(nodes), len(self.kind)))

        def run(values: Values) -> None:
            values[nodes] = matrix @ values

        return run

    def _choice(self, nodes: Any, children: Any) -> Callable[[Values], None]:
        sides = np.array([self.graph.detail[node] for node in nodes.tolist()])[:, None]
        rows = np.arange(len(nodes))
        # Of options that differ only by rounding, the plain one is taken.
        lean = np.linspace(0, _SETTLED / 100, children.shape[1])

        def run(values: Values) -> None:
            values[nodes] = values[children[rows, (values[children, sides] - lean).argmax(axis=1)]]

        return run

    def _sealed(self, nodes: Any, children: Any) -> Callable[[Values], None]:
        def run(values: Values) -> None:
            for node, below in zip(nodes.tolist(), children, strict=True):
                rows, columns = sealed_play(self.graph.detail[node], values[below].tolist())
                values[node] = np.outer(rows, columns).ravel() @ values[below]

        return run
