"""Looks up distances by the indexes in docs/formats.md, reading only the chunks that it needs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import factorial, prod
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from .definition import changes_tokens
from .file import Source, decoded, open_result, require_intact

Int64s = NDArray[np.int64]
UNREACHED = -1


def _arrangements(row: Int64s) -> int:
    return factorial(len(row)) // prod(map(factorial, Counter(row.tolist()).values()))


def _ranks(lists: Int64s) -> tuple[Int64s, Int64s]:
    """For lists of the same items: each one's lexicographic rank, and its pairs out of order."""
    ranks, inversions = np.zeros((2, len(lists)), np.int64)
    arrangements = np.full(len(lists), _arrangements(lists[0]), np.int64)
    for place in range(lists.shape[1]):
        rest, first = lists[:, place:], lists[:, [place]]
        lesser = (rest < first).sum(axis=1)
        ranks += arrangements * lesser // rest.shape[1]
        arrangements = arrangements * (rest == first).sum(axis=1) // rest.shape[1]
        inversions += lesser
    return ranks, inversions


def _ranked_entries(group: h5py.Group, positions: Int64s) -> Int64s:
    tiles = positions[:, group["order"][()]]
    blank_ranks = np.zeros(len(positions), np.int64)
    if group.attrs["blanks"]:
        blank_ranks = _ranks((positions != 0).astype(np.int64))[0]
        tiles = tiles[tiles != 0].reshape(len(positions), np.count_nonzero(tiles[0]))
    ranks, inversions = _ranks(tiles)
    count = _arrangements(tiles[0])
    if "parities" not in group:
        return blank_ranks * count + ranks
    reached = inversions % 2 == group["parities"][()][blank_ranks]
    return np.where(reached, blank_ranks * (count // 2) + ranks // 2, UNREACHED)


def _keys(positions: NDArray[Any]) -> NDArray[np.uint64]:
    keys = np.zeros(len(positions), np.uint64)
    for tiles in positions.T:
        keys = (keys + tiles.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return keys >> np.uint64(32)


class _CachedRows:
    """The rows of a data set, with its last few chunks kept inflated."""

    def __init__(self, dataset: h5py.Dataset) -> None:
        self._length = len(dataset)
        self._step = step = dataset.chunks[0] if dataset.chunks else 1 << 16
        self._chunk = lru_cache(32)(lambda number: dataset[number * step : (number + 1) * step])

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, row: int) -> Any:
        return self._chunk(row // self._step)[row % self._step]


def _listed_entries(group: h5py.Group, positions: Int64s) -> Int64s:
    keys, states = _CachedRows(group["keys"]), _CachedRows(group["states"])
    wanted = _keys(positions)
    entries = np.full(len(positions), UNREACHED, np.int64)
    for index in np.argsort(wanted):
        entry = bisect_left(keys, wanted[index])
        while entry < len(keys) and keys[entry] == wanted[index]:
            if (states[entry] == positions[index]).all():
                entries[index] = entry
            entry += 1
    return entries


def _distances_at(dataset: h5py.Dataset, entries: Int64s) -> Int64s:
    rows, unreached = _CachedRows(dataset), np.iinfo(dataset.dtype).max
    values = np.full(len(entries), UNREACHED, np.int64)
    for index in np.argsort(entries).tolist():
        if entries[index] != UNREACHED and (value := rows[int(entries[index])]) != unreached:
            values[index] = value
    return values


def _from_graph(group: h5py.Group, positions: Int64s) -> Int64s:
    """A graph has no index of its own, so this is one pass over its states."""
    wanted = _keys(positions)
    found: dict[tuple[int, ...], int] = {}
    step = 1 << 20
    for first in range(0, len(group["states"]), step):
        states = group["states"][first : first + step]
        hits = np.isin(_keys(states), wanted)
        depths = group["distances"][first : first + step][hits].tolist()
        found.update(zip(map(tuple, states[hits].tolist()), depths, strict=True))
    return np.array([found.get(tuple(row), UNREACHED) for row in positions.tolist()], np.int64)


def _as_rows(puzzle: Mapping[str, Any], positions: Any) -> Int64s:
    tiles = sorted(puzzle["starts"][0])
    given = np.asarray(positions)
    if given.shape[:1] == (0,):
        return np.zeros((0, len(tiles)), np.int64)
    if given.ndim < 2 or given[0].size != len(tiles) or given.dtype.kind not in "iu":
        raise ValueError(f"a position of {puzzle['name']} is {len(tiles)} whole numbers")
    rows = given.reshape(len(given), len(tiles)).astype(np.int64)
    wrong = (np.sort(rows, axis=1) != tiles).any(axis=1)
    if wrong.any() and not changes_tokens(puzzle):
        raise ValueError(f"{rows[wrong][0].tolist()} does not have the puzzle's tiles, {tiles}")
    return rows


def look_up(source: Source, puzzle: Mapping[str, Any], positions: Any) -> Int64s:
    """For a result that has distances or a graph."""
    rows = _as_rows(puzzle, positions)
    if not len(rows):
        return np.zeros(0, np.int64)
    with open_result(source) as file:
        if "distances" not in file:
            return _from_graph(file["graph"], rows)
        group = file["distances"]
        index = decoded(group.attrs["index"])
        require_intact(index in ("ranked", "listed"))
        entries = (_ranked_entries if index == "ranked" else _listed_entries)(group, rows)
        return _distances_at(group["values"], entries)
