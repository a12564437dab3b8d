"""The state graph that `--save graph` stored, and its hand-over to other libraries."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from ._file import Integers, expect, lacking, optional_library, texts


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Vertices are in order of depth, the starts first.

    The arcs that leave vertex v are entries offsets[v] to offsets[v + 1] of `targets` and `moves`.
    An undirected edge is two arcs.
    """

    directed: bool
    states: Integers
    distances: Integers
    path_counts: NDArray[Any]
    offsets: NDArray[np.int64]
    targets: NDArray[np.int64]
    moves: Integers
    move_names: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Graph: {len(self.states):,} vertices, {len(self.targets):,} arcs>"

    def _edges(self) -> tuple[list[list[int]], list[str]]:
        """Each edge once, with the move from its first vertex; undirected, that is the lower."""
        sources = np.repeat(np.arange(len(self.states)), np.diff(self.offsets))
        kept = self.directed | (sources < self.targets)
        ends = np.column_stack([sources[kept], self.targets[kept]]).tolist()
        return ends, [self.move_names[move] for move in self.moves[kept].tolist()]

    def _positions(self) -> list[tuple[int, ...]]:
        return [tuple(row) for row in self.states.tolist()]

    def to_scipy(self) -> Any:
        """The adjacency matrix, as a CSR array of ones."""
        order = len(self.states)
        parts = (np.ones(len(self.targets)), self.targets, self.offsets)
        # SciPy sorts the indexes in place, which would part them from `moves`.
        return optional_library("scipy.sparse").csr_array(parts, shape=(order, order), copy=True)

    def to_networkx(self) -> Any:
        """A Graph or DiGraph whose nodes have `distance` and `position`, and edges `move`."""
        networkx = optional_library("networkx")
        graph = networkx.DiGraph() if self.directed else networkx.Graph()
        distances = self.distances.tolist()
        for vertex, position in enumerate(self._positions()):
            graph.add_node(vertex, distance=distances[vertex], position=position)
        for (source, target), move in zip(*self._edges(), strict=True):
            graph.add_edge(source, target, move=move)
        return graph

    def to_igraph(self) -> Any:
        """A Graph with the same attributes."""
        ends, moves = self._edges()
        return optional_library("igraph").Graph(
            n=len(self.states),
            edges=ends,
            directed=self.directed,
            vertex_attrs={"distance": self.distances.tolist(), "position": self._positions()},
            edge_attrs={"move": moves},
        )


def read_graph(file: h5py.File, path: Path) -> Graph:
    if "graph" not in file:
        raise lacking(path, "graph", "--save graph")
    group = file["graph"]
    graph = Graph(
        directed=not file["puzzle"].attrs["undirected"],
        states=group["states"][()],
        distances=group["distances"][()],
        path_counts=group["path_counts"][()],
        offsets=group["offsets"][()].astype(np.int64),
        targets=group["targets"][()].astype(np.int64),
        moves=group["moves"][()],
        move_names=texts(file["puzzle/move_names"]),
    )
    order, offsets = len(graph.states), graph.offsets
    expect(len(offsets) == order + 1 and offsets[0] == 0 and (np.diff(offsets) >= 0).all())
    expect(offsets[-1] == len(graph.targets) == len(graph.moves))
    expect(((graph.targets >= 0) & (graph.targets < order)).all())
    expect((graph.moves < len(graph.move_names)).all())
    return graph
