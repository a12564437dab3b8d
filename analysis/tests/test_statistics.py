"""Checks --statistics, --all-starts and --save graph against igraph and NetworkX.

The graphs are built here from the rules of each puzzle, with nothing taken from the program.
"""

import itertools
import json
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import igraph
import networkx as nx
import pytest

Position = tuple[int, ...]
Moves = Callable[[Position], Iterator[Position]]


def sliding(cells: Any) -> Moves:
    edges = list(nx.convert_node_labels_to_integers(cells, ordering="sorted").edges)

    def moves(position: Position) -> Iterator[Position]:
        for a, b in edges:
            if 0 in (position[a], position[b]):
                moved = list(position)
                moved[a], moved[b] = moved[b], moved[a]
                yield tuple(moved)

    return moves


def multi_tile(columns: int) -> Moves:
    def moves(position: Position) -> Iterator[Position]:
        row, column = divmod(position.index(0), columns)
        for line in (slice(row * columns, (row + 1) * columns), slice(column, None, columns)):
            tiles = [tile for tile in position[line] if tile != 0]
            for blank in range(len(tiles) + 1):
                moved = list(position)
                moved[line] = [*tiles[:blank], 0, *tiles[blank:]]
                yield tuple(moved)

    return moves


def permuting(*generators: list[int]) -> Moves:
    return lambda position: (tuple(position[i] for i in p) for p in generators)


@dataclass
class Case:
    rules: str
    start: Position
    moves: Moves
    cells: Any = None
    directed: bool = False


def board(columns: int, rows: int, start: Position, wrap: bool = False) -> Case:
    cells = nx.grid_2d_graph(rows, columns, periodic=wrap)
    rules = f'[board]\nsize = "{columns}x{rows}"\nwrap = {json.dumps(wrap)}'
    return Case(rules, start, sliding(cells), cells)


def generated(start: Position, *generators: list[int]) -> Case:
    named = ", ".join(f"g{i} = {p}" for i, p in enumerate(generators))
    rules = f"[permutation]\ngenerators = {{ {named} }}"
    return Case(rules, start, permuting(*generators), directed=True)


WILSON = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 0], [0, 6], [6, 3]]
GOAL = (1, 2, 3, 4, 5, 0)
CASES = {
    "2x2": board(2, 2, (1, 2, 3, 0)),
    "3x2": board(3, 2, GOAL),
    "4x1": board(4, 1, (1, 2, 3, 0)),
    "torus": board(3, 2, GOAL, wrap=True),
    "repeated": board(3, 2, (1, 1, 2, 2, 3, 0)),
    "two-blanks": board(2, 3, (1, 2, 3, 4, 0, 0)),
    "multi-tile": Case(
        '[board]\nsize = "3x2"\nmetric = "mtm"', GOAL, multi_tile(3), nx.grid_2d_graph(2, 3)
    ),
    "wilson": Case(
        f"[graph]\nedges = {WILSON}",
        (1, 2, 3, 4, 5, 6, 0),
        sliding(nx.Graph(WILSON)),
        nx.Graph(WILSON),
    ),
    "directed": generated((0, 1, 2, 3, 4), [1, 2, 3, 4, 0], [1, 2, 0, 3, 4]),
    "directed-repeated": generated((0, 0, 1, 1, 2, 3), [1, 2, 3, 4, 5, 0], [1, 0, 2, 3, 4, 5]),
}


def every_arrangement(case: Case) -> Any:
    graph = nx.DiGraph() if case.directed else nx.Graph()
    for position in set(itertools.permutations(case.start)):
        graph.add_node(position)
        graph.add_edges_from((position, to) for to in case.moves(position) if to != position)
    return graph


def degree_counts(degrees: list[int]) -> dict[str, int]:
    return {str(degree): count for degree, count in Counter(degrees).items()}


def girth(graph: Any) -> int | None:
    length = graph.as_undirected().girth()
    return int(length) if 0 < length < float("inf") else None


@pytest.mark.parametrize("name", CASES)
def test_statistics_equal_those_of_the_graph(
    name: str, explore: Callable[..., Path], program: Callable[..., str]
) -> None:
    case = CASES[name]
    config = f"{case.rules}\nstart = {list(case.start)}\n"
    path = explore(config, "--statistics", "--all-starts", "--save", "graph")
    result = json.loads(program("show", path, "--json"))
    found = result["statistics"]

    everything = every_arrangement(case)
    depth = nx.single_source_shortest_path_length(everything, case.start)
    graph = everything.subgraph(depth)
    fast = igraph.Graph.from_networkx(graph)
    assert found["directed"] == case.directed
    assert found["components"] == str(nx.number_connected_components(everything.to_undirected()))
    assert (found["vertices"], found["edges"]) == (str(fast.vcount()), str(fast.ecount()))
    assert found["degree_counts"] == degree_counts(fast.outdegree())
    assert found["bipartite"] == nx.is_bipartite(graph)
    assert found["girth"] == girth(fast)
    if case.cells is not None:
        cells = igraph.Graph.from_networkx(case.cells)
        assert found["board"] == {
            "vertices": cells.vcount(),
            "edges": cells.ecount(),
            "degree_counts": degree_counts(cells.degree()),
            "bipartite": cells.is_bipartite(),
            "girth": girth(cells),
        }

    depths = range(max(depth.values()) + 1)
    sizes = Counter(depth.values())
    onward = Counter(min(depth[a], depth[b]) for a, b in graph.edges if depth[a] != depth[b])
    if case.directed:
        onward = Counter(depth[a] for a, b in graph.edges if depth[b] > depth[a])
        back = Counter(depth[a] for a, b in graph.edges if depth[b] < depth[a])
        assert found["arcs_to_earlier_layers"] == [back[d] for d in depths]
        far = fast.distances()
        assert found["directed_girth"] == min(far[b][a] + 1 for a, b in fast.get_edgelist())
    within = Counter(depth[a] for a, b in graph.edges if depth[a] == depth[b])
    dead = Counter(d for a, d in depth.items() if all(depth[b] <= d for b in graph[a]))
    assert found["edges_between_layers"] == [onward[d] for d in depths]
    assert found["edges_within_layers"] == [within[d] for d in depths]
    assert found["dead_ends"] == [dead[d] for d in depths]
    assert found["branching_factors"] == [sizes[d + 1] / sizes[d] for d in depths[:-1]]
    assert found["mean_distance"] == pytest.approx(statistics.mean(depth.values()))
    assert found["median_distance"] == statistics.median(depth.values())
    assert found["mode_distance"] == min(statistics.multimode(depth.values()))
    assert found["distance_variance"] == pytest.approx(statistics.pvariance(depth.values()))

    pairs = {int(low): count for low, _, count in fast.path_length_hist().bins()}
    wiener = sum(distance * count for distance, count in pairs.items())
    eccentricities = [int(e) for e in fast.eccentricity(mode="out")]
    assert (result["diameter"], result["radius"]) == (fast.diameter(), min(eccentricities))
    assert result["wiener_index"] == (None if case.directed else str(wiener))
    assert result["all_starts"]["pair_counts"] == [
        str(pairs.get(d, 0)) for d in range(fast.diameter() + 1)
    ]
    assert result["all_starts"]["eccentricity_counts"] == degree_counts(eccentricities)
    assert result["all_starts"]["mean_distance"] == pytest.approx(fast.average_path_length())

    with h5py.File(path) as file:
        saved = {key: array[()].tolist() for key, array in file["graph"].items()}
    states = [tuple(row) for row in saved["states"]]
    assert dict(zip(states, saved["distances"], strict=True)) == depth
    for state, (first, end) in zip(states, itertools.pairwise(saved["offsets"]), strict=True):
        assert sorted(states[to] for to in saved["targets"][first:end]) == sorted(graph[state])
    start = fast.vs["_nx_name"].index(case.start)
    ends = Counter(fast.vs[route[-1]]["_nx_name"] for route in fast.get_all_shortest_paths(start))
    assert dict(zip(states, saved["path_counts"], strict=True)) == ends


@pytest.mark.parametrize("engine", ["dense", "sparse"])
def test_the_eight_puzzle_has_its_known_values(
    engine: str, explore: Callable[..., Path], program: Callable[..., str]
) -> None:
    path = explore("3x3", "--engine", engine, "--statistics", "--all-starts", "--save", "graph")
    result = json.loads(program("show", path, "--json"))
    found = result["statistics"]
    assert (found["edges"], found["girth"], sum(found["dead_ends"])) == ("241920", 12, 25077)
    assert found["degree_counts"] == {"2": 80640, "3": 80640, "4": 20160}
    assert found["group"] == {"order": "20160", "name": "A8"}
    assert round(found["mean_distance"], 4) == 21.9724
    assert (result["radius"], result["diameter"]) == (30, 31)
    assert (result["wiener_index"], result["all_starts"]["searches"]) == ("359099637120", 3)
    with h5py.File(path) as file:
        assert file["graph/path_counts"][()].sum() == 500881
