"""A result file in memory. Samples, the graph and the distances are read only when asked for."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._distances import look_up
from ._file import (
    Counts,
    Integers,
    PathLike,
    attributes,
    expect,
    lacking,
    open_result,
    optional_library,
    plain,
    rows,
    texts,
)
from ._graph import Graph, read_graph

_COSTS = (
    "seconds",
    "compute_seconds",
    "exchange_seconds",
    "wait_seconds",
    "io_seconds",
    "bytes_sent",
    "bytes_read",
    "bytes_written",
)


@dataclass(frozen=True, eq=False)
class Samples:
    """States drawn from each layer, with the names of the moves that lead nearer the start."""

    positions: Integers
    depths: Integers
    moves: list[tuple[str, ...]] = field(repr=False)

    def to_pandas(self) -> Any:
        """A DataFrame with the columns depth, position and moves."""
        positions = [tuple(row) for row in self.positions.tolist()]
        columns = {"depth": self.depths, "position": positions, "moves": self.moves}
        return optional_library("pandas").DataFrame(columns)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What one search found. Made by load()."""

    path: Path
    name: str
    complete: bool
    ending: str
    layer_sizes: Counts
    counts_by_control: Counts
    antipodes: Integers
    puzzle: Mapping[str, Any]
    run: Mapping[str, Any]
    costs: Mapping[str, NDArray[Any]]
    arcs: Mapping[str, Counts]
    checksums: Mapping[int, int]
    checksum_kind: str | None
    checks: tuple[tuple[str, bool, str], ...]
    statistics: Mapping[str, Any] | None
    all_starts: Mapping[str, Any] | None

    def __repr__(self) -> str:
        extent = "complete" if self.complete else "incomplete"
        depth = len(self.layer_sizes) - 1
        return f"<Result {self.name!r}: {self.states:,} states to depth {depth}, {extent}>"

    @property
    def states(self) -> int:
        """Those visited."""
        return sum(map(int, self.layer_sizes))

    @property
    def space_size(self) -> int | None:
        """All that are reachable, if that is known."""
        if self.complete:
            return self.states
        return int(self.puzzle["space_size"]) if "space_size" in self.puzzle else None

    @property
    def eccentricity(self) -> int | None:
        return len(self.layer_sizes) - 1 if self.complete else None

    @property
    def diameter(self) -> int | None:
        """From --all-starts, or the eccentricity of a Cayley graph, whose vertices are alike."""
        if self.all_starts is not None:
            return int(self.all_starts["diameter"])
        puzzle = self.puzzle
        is_cayley = puzzle["kind"] == "permutation" and puzzle["distinct_tokens"]
        return self.eccentricity if is_cayley and len(puzzle["starts"]) == 1 else None

    @property
    def mean_distance(self) -> float:
        """Over the states visited."""
        return sum(depth * int(size) for depth, size in enumerate(self.layer_sizes)) / self.states

    @property
    def branching(self) -> NDArray[np.float64]:
        """Entry d is the size of layer d + 1 over that of layer d."""
        sizes = self.layer_sizes.astype(np.float64)
        return sizes[1:] / sizes[:-1]

    def samples(self) -> Samples:
        with open_result(self.path) as file:
            if "samples" not in file:
                raise lacking(self.path, "samples", "--sample 100")
            group = file["samples"]
            names = [self.puzzle["move_names"][move] for move in group["moves"][()].tolist()]
            moves = [tuple(names[a:b]) for a, b in pairwise(group["move_offsets"][()].tolist())]
            return Samples(group["positions"][()], group["depths"][()], moves)

    def graph(self) -> Graph:
        with open_result(self.path) as file:
            return read_graph(file, self.path)

    def distances(self, positions: ArrayLike) -> NDArray[np.int64]:
        """The distance of each position from the start, or -1 where the search did not reach it."""
        return look_up(self.path, self.puzzle, positions)

    def distance(self, position: ArrayLike) -> int | None:
        """The same for one position, flat or in rows; None where the search did not reach it."""
        found = int(self.distances(np.reshape(position, (1, -1)))[0])
        return found if found >= 0 else None

    def to_pandas(self) -> Any:
        """A DataFrame by depth: states, the arcs where they were counted, and the level's costs."""
        pandas = optional_library("pandas")
        frame = pandas.DataFrame({"states": self.layer_sizes})
        frame.index.name = "depth"
        for name in ("forward", "within", "backward", "dead_ends"):
            if name in self.arcs:
                depths = self.arcs["depths"].astype(np.int64)
                frame[name] = pandas.Series(self.arcs[name], index=depths, dtype="UInt64")
        return frame.assign(**self.costs)


def _read_puzzle(group: h5py.Group) -> dict[str, Any]:
    puzzle = attributes(group) | {
        "definition": texts(group["definition"])[0],
        "move_names": texts(group["move_names"]),
        "holes": group["holes"][()].tolist(),
        "degrees": group["degrees"][()].tolist(),
        "starts": rows(group, "starts"),
        "blanks": rows(group, "blanks"),
    }
    expect({"name", "kind", "metric", "columns", "rows", "distinct_tokens"} <= puzzle.keys())
    return puzzle


def _read_object(file: h5py.File, name: str) -> dict[str, Any] | None:
    return dict(json.loads(texts(file[name])[0])) if name in file else None


def _read_arrays(file: h5py.File, group: str) -> dict[str, Counts]:
    return {name: file[group][name][()] for name in file[group]} if group in file else {}


def load(path: PathLike) -> Result:
    """Reads a file that `antipode explore` wrote, or raises a ResultError that says why not."""
    with open_result(Path(path)) as file:
        puzzle = _read_puzzle(file["puzzle"])
        run, checks = file["run"], file["checks"]
        arcs, sums = _read_arrays(file, "arcs"), _read_arrays(file, "checksums")
        passed = map(bool, checks["ok"][()])
        result = Result(
            path=Path(path).absolute(),
            name=puzzle["name"],
            complete=bool(file.attrs["complete"]),
            ending=plain(file.attrs["ending"]),
            layer_sizes=file["layer_sizes"][()],
            counts_by_control=file["counts_by_control"][()],
            antipodes=file["antipodes"][()],
            puzzle=puzzle,
            run=attributes(run)
            | {
                "command": texts(run["command"])[0],
                "states_per_rank": run["states_per_rank"][()].tolist(),
            },
            costs={name: run[f"level_{name}"][()] for name in _COSTS},
            arcs=arcs,
            checksums={
                int(d): int(sums["values"][i]) for i, d in enumerate(sums.get("depths", ()))
            },
            checksum_kind=plain(file["checksums"].attrs["kind"]) if sums else None,
            checks=tuple(
                zip(texts(checks["names"]), passed, texts(checks["details"]), strict=True)
            ),
            statistics=_read_object(file, "statistics"),
            all_starts=_read_object(file, "all_starts"),
        )
        by_depth = [result.counts_by_control, *result.costs.values()]
        expect(
            result.layer_sizes.ndim == 1 and result.layer_sizes.size and result.layer_sizes.all()
        )
        expect(all(len(array) == len(result.layer_sizes) for array in by_depth))
        return result
