"""Gives a stored graph back its loops and parallel arcs.

A file keeps one arc for each pair of different states. Making every move of the definition in every
state, and looking up where it leads, gives the rest.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .definition import Permutation, cells, changes_tokens, generators, inverse, rules_of
from .file import Integers
from .graph import Graph

# A move's name, the vertices at which it can be made, and its permutation of the places.
Move = tuple[str, NDArray[np.intp], Permutation]

# Where the tiles of a slide lie, in rows down and columns to the right of the blank.
_SLIDES = {"U": (1, 0), "D": (-1, 0), "L": (0, 1), "R": (0, -1)}


def _torus_moves(puzzle: Mapping[str, Any], states: Integers) -> Iterator[Move]:
    rows, columns = puzzle["rows"], puzzle["columns"]
    places = {cell: place for place, cell in enumerate(cells(puzzle))}
    most_tiles = max(rows, columns) if puzzle["metric"] == "mtm" else 1
    several_blanks = len(puzzle["blanks"][0]) > 1
    for ((row, column), blank), (name, (down, right)) in product(places.items(), _SLIDES.items()):
        suffix = f"@r{row + 1}c{column + 1}" if several_blanks else ""
        vertices = np.flatnonzero(states[:, blank] == 0)
        images, gap = list(range(len(places))), blank
        for count in range(1, most_tiles + 1):
            tile = places.get(((row + count * down) % rows, (column + count * right) % columns))
            if tile is None or tile == blank:
                break
            vertices = vertices[states[vertices, tile] != 0]
            images[gap], images[tile], gap = tile, blank, tile
            if len(vertices):
                yield f"{name}{count if count > 1 else ''}{suffix}", vertices, tuple(images)


def _as_keys(states: Integers) -> NDArray[np.void]:
    """Each row as one value, which NumPy can sort and search for."""
    return np.ascontiguousarray(states).view(f"V{states[0].nbytes}").ravel()


def with_every_move(graph: Graph, puzzle: Mapping[str, Any]) -> Graph:
    if changes_tokens(puzzle) or "blocks" in rules_of(puzzle):
        raise ValueError(
            "a multigraph in Python is for moves that permute places. For this puzzle, "
            "use export(data='edges', multigraph=True)"
        )
    named = generators(puzzle)
    everywhere = np.arange(len(graph.states))
    moves = [(name, everywhere, images) for name, images in named.items()]
    if rules_of(puzzle).get("wrap"):
        moves = list(_torus_moves(puzzle, graph.states))
    if not moves:  # on other boards and on graphs, each move leaves the blanks somewhere else
        return replace(graph, multigraph=True)

    keys = _as_keys(graph.states)
    order = np.argsort(keys)
    keys = keys[order]
    numbers = {name: number for number, name in enumerate(graph.move_names)}
    parts = []
    for name, vertices, images in moves:
        moved = _as_keys(graph.states[vertices][:, images])
        at = np.searchsorted(keys, moved) % len(keys)
        arcs = np.stack([vertices, order[at], np.full(len(at), numbers[name])])
        parts.append(arcs[:, keys[at] == moved])  # a search that stopped early lacks some states
    arcs = np.concatenate(parts, axis=1)
    sources, targets, made = arcs[:, np.argsort(arcs[0], kind="stable")]
    # A generator that is listed more often than its inverse has arcs with no partner.
    unpaired = Counter(named.values()) != Counter(map(inverse, named.values()))
    return replace(
        graph,
        multigraph=True,
        directed=graph.directed or unpaired,
        offsets=np.searchsorted(sources, np.arange(len(keys) + 1)),
        targets=targets,
        moves=made,
    )
