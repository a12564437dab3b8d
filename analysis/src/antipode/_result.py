"""What one search found. Samples, the graph and the table are read only when asked for."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from ._answers import Answer
from ._call import call
from ._render.html import render
from ._render.text import label, with_commas
from ._spelling import path_and_bytes
from ._store.distances import look_up
from ._store.file import (
    Counts,
    Integers,
    PathLike,
    Source,
    decoded,
    missing_data,
    open_result,
    optional_library,
    read_attributes,
    read_positions,
    read_rows,
    read_texts,
    require_intact,
)
from ._store.graph import Graph, read_graph
from ._store.multigraph import with_every_move
from ._store.output import write_whole
from ._store.samples import Samples, read_samples
from ._table import OnePosition, Positions, Table, flat, tiles_of

T = TypeVar("T")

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


class _ReadOnce(Generic[T]):
    """An attribute of a Result that is read from its file once, when it is first needed.

    Reading them all takes longer than a small search does.
    """

    def __init__(self, read: Callable[[h5py.File], T]) -> None:
        self.read = read

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: "Result", owner: type) -> T:
        if result is None:
            return self
        with open_result(result._source) as file:
            value = vars(result)[self.name] = self.read(file)
        return value


def _read_puzzle(file: h5py.File) -> dict[str, Any]:
    group = file["puzzle"]
    puzzle = read_attributes(group) | {
        "definition": read_texts(group["definition"])[0],
        "move_names": read_texts(group["move_names"]),
        "holes": group["holes"][()].tolist(),
        "degrees": group["degrees"][()].tolist(),
        "starts": read_positions(group["starts"]).tolist(),
        "blanks": read_rows(group, "blanks"),
    }
    require_intact(
        {"name", "kind", "metric", "columns", "rows", "distinct_tokens"} <= puzzle.keys()
    )
    return puzzle


def _read_run(file: h5py.File) -> dict[str, Any]:
    run = file["run"]
    return read_attributes(run) | {
        "command": read_texts(run["command"])[0],
        "states_per_rank": run["states_per_rank"][()].tolist(),
    }


def _run_attribute(name: str, default: object = None) -> Callable[[h5py.File], Any]:
    return lambda file: decoded(file["run"].attrs.get(name, default))


def _read_checks(file: h5py.File) -> tuple[tuple[str, bool, str], ...]:
    checks = file["checks"]
    passed = map(bool, checks["ok"][()])
    return tuple(
        zip(read_texts(checks["names"]), passed, read_texts(checks["details"]), strict=True)
    )


def _read_json(file: h5py.File, name: str) -> dict[str, Any] | None:
    return dict(json.loads(read_texts(file[name])[0])) if name in file else None


def _read_arrays(file: h5py.File, group: str) -> dict[str, Counts]:
    return {name: file[group][name][()] for name in file[group]} if group in file else {}


def _read_checksums(file: h5py.File) -> dict[int, int]:
    sums = _read_arrays(file, "checksums")
    return {int(depth): int(sums["values"][i]) for i, depth in enumerate(sums.get("depths", ()))}


def _read_words(file: h5py.File) -> list[list[str]] | None:
    if "antipode_words" not in file:
        return None
    names = read_texts(file["puzzle/move_names"])
    return [[names[move] for move in word] for word in read_rows(file, "antipode_words")]


def _read_goal_depth(file: h5py.File) -> int | None:
    depth = file["goal"].attrs.get("depth") if "goal" in file else None
    return None if depth is None else int(depth)


def _read_goal_word(file: h5py.File) -> list[str] | None:
    if _read_goal_depth(file) is None or decoded(file["puzzle"].attrs["kind"]) == "custom":
        return None
    names = read_texts(file["puzzle/move_names"])
    return [names[move] for move in file["goal/word"][()]]


class Result:
    """What one search found. Made by explore() and load()."""

    name = _ReadOnce[str](lambda file: decoded(file["puzzle"].attrs["name"]))
    complete = _ReadOnce[bool](lambda file: bool(file.attrs["complete"]))
    ending = _ReadOnce[str](lambda file: decoded(file.attrs["ending"]))
    layer_sizes = _ReadOnce[Counts](lambda file: file["layer_sizes"][()])
    counts_by_control = _ReadOnce[Counts](lambda file: file["counts_by_control"][()])
    antipodes = _ReadOnce[Integers](lambda file: read_positions(file["antipodes"]))
    puzzle = _ReadOnce[Mapping[str, Any]](_read_puzzle)
    run = _ReadOnce[Mapping[str, Any]](_read_run)
    engine = _ReadOnce[str](_run_attribute("engine"))
    device = _ReadOnce[str](_run_attribute("device", "cpu"))  # or the id of the first rank's
    symmetries = _ReadOnce[int](_run_attribute("symmetries", 1))
    ranks = _ReadOnce[int](_run_attribute("ranks"))
    seconds = _ReadOnce[float](_run_attribute("seconds"))
    resumed_from_depth = _ReadOnce[int | None](_run_attribute("resumed_from_depth"))
    costs = _ReadOnce[Mapping[str, NDArray[Any]]](
        lambda file: {name: file["run"][f"level_{name}"][()] for name in _COSTS}
    )
    arcs = _ReadOnce[Mapping[str, Counts]](lambda file: _read_arrays(file, "arcs"))
    checksums = _ReadOnce[Mapping[int, int]](_read_checksums)
    checksum_kind = _ReadOnce[str | None](
        lambda file: decoded(file["checksums"].attrs["kind"]) if "checksums" in file else None
    )
    checks = _ReadOnce[tuple[tuple[str, bool, str], ...]](_read_checks)
    statistics = _ReadOnce[Mapping[str, Any] | None](lambda file: _read_json(file, "statistics"))
    all_starts = _ReadOnce[Mapping[str, Any] | None](lambda file: _read_json(file, "all_starts"))
    antipode_words = _ReadOnce[list[list[str]] | None](_read_words)
    goal_depth = _ReadOnce[int | None](_read_goal_depth)
    goal_word = _ReadOnce[list[str] | None](_read_goal_word)
    _has_table = _ReadOnce[bool](lambda file: "table" in file)

    def __init__(self, source: Source) -> None:
        self._source = source

    def __getstate__(self) -> dict[str, Any]:
        """Without an open table, so that it can be unpickled where there is no extension."""
        return {name: value for name, value in vars(self).items() if name != "_table"}

    def __repr__(self) -> str:
        extent = "complete" if self.complete else "incomplete"
        depth = len(self.layer_sizes) - 1
        return f"<Result {self.name!r}: {self.states:,} states to depth {depth}, {extent}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Any other key of the command's JSON, where the extension is there to make it."""
            if not name.startswith("_"):
                with suppress(ImportError):
                    replies, _ = call("show", {}, [path_and_bytes(self._source)])
                    if name in (keys := Answer(*replies[0]).to_dict()):
                        return keys[name]
            raise AttributeError(f"a Result has no {name!r}")

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        name = label(self.puzzle)
        return render("notebook.html", result=self, name=name, key_figures=key_figures(self))

    @property
    def path(self) -> Path | None:
        """The result file; None if the search wrote none."""
        return None if isinstance(self._source, bytes) else self._source

    @property
    def output(self) -> str | None:
        return None if self.path is None else str(self.path)

    @property
    def bytes_sent(self) -> int:
        return int(self.costs["bytes_sent"].sum())

    @property
    def states_per_rank(self) -> list[int]:
        return list(self.run["states_per_rank"])

    @property
    def radius(self) -> int | None:
        return None if self.all_starts is None else int(self.all_starts["radius"])

    @property
    def wiener_index(self) -> int | None:
        index = (self.all_starts or {}).get("wiener_index")
        return None if index is None else int(index)

    @property
    def directed(self) -> bool:
        return not self.puzzle["undirected"]

    @property
    def states(self) -> int:
        """Those visited."""
        return sum(self.layer_sizes.tolist())

    @property
    def space_size(self) -> int | None:
        """All that are reachable, if that is known."""
        if self.complete:
            return self.states
        digits = self.puzzle.get("space_size")
        return None if digits is None else int(Decimal(digits))  # int alone reads only 4,300 digits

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
        is_cayley = is_cayley or puzzle["kind"] == "matrices"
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

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes the result file. One that is there already is replaced only with `force`."""
        source = self._source
        content = source if isinstance(source, bytes) else source.read_bytes()
        write_whole(path, content, ("h5", "hdf5", "hdf"), force, [source])

    def samples(self) -> Samples:
        """The states that `sample` or `sample_uniform` drew."""
        with open_result(self._source) as file:
            if "samples" not in file:
                raise missing_data(self._source, "samples", sample=100)
            return read_samples(file["samples"], self.puzzle["move_names"])

    def graph(self, *, multigraph: bool = False) -> Graph:
        """The state graph. A multigraph has an arc for every move, with loops and parallel arcs."""
        with open_result(self._source) as file:
            if "graph" not in file:
                raise missing_data(self._source, "graph", save="graph")
            graph = read_graph(file, self.complete)
        return with_every_move(graph, self.puzzle) if multigraph else graph

    def table(self) -> Table:
        """Distances, best moves, words, samples and layers. Needs the extension, and `save`."""
        return self._table or self._open_table()

    def _open_table(self) -> Table:
        if not self._has_table:
            raise missing_data(self._source, "table", save="table")
        return Table(self._source, self.puzzle, self.layer_sizes)

    @cached_property
    def _table(self) -> Table | None:
        """None if the file has none, or if this installation cannot read it."""
        with suppress(ImportError):
            return self._open_table() if self._has_table else None
        return None

    def distances(self, positions: Positions) -> NDArray[np.int64]:
        """The distance of each position from the start, or -1 where the search did not reach it."""
        if isinstance(positions, list | tuple):
            positions = list(map(flat, positions))
        elif (array := np.asarray(positions)).ndim > 2:
            positions = array.reshape(len(array), prod(array.shape[1:]))
        if self._table is not None:
            return self._table.distances(positions).astype(np.int64)
        with open_result(self._source) as file:
            if "distances" not in file and "graph" not in file:
                if self._has_table:
                    self.table()  # says that the extension is missing
                raise missing_data(self._source, "distances", save="distances")
        if isinstance(positions, list):
            positions = [tiles_of(self.puzzle, each) for each in positions]
        return look_up(self._source, self.puzzle, positions)

    def distance(self, position: OnePosition) -> int | None:
        """The same for one position in any form; None where the search did not reach it."""
        if self._table is not None:
            return self._table.distance(flat(position))
        positions: list[Any] = [position]
        found = int(self.distances(positions)[0])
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


def key_figures(result: Result) -> dict[str, str]:
    """What a report and a notebook lead with, by heading."""
    deepest = len(result.layer_sizes) - 1
    figures = {"States": with_commas(result.states)}
    if result.complete:
        figures["Eccentricity"] = str(deepest)
        figures["Antipodes"] = with_commas(result.layer_sizes[-1])
        figures["Mean distance"] = f"{result.mean_distance:.4f}"
    else:
        why = {"max_depth": "as asked", "out_of_memory": "out of memory"}.get(result.ending, "")
        figures[f"Incomplete: stopped {why}"] = f"at depth {deepest}"
        figures["Reachable states"] = with_commas(result.space_size)
    if result.goal_depth is not None:
        figures["Goal"] = f"at depth {result.goal_depth}"
    if result.diameter is not None:
        figures["Diameter"] = str(result.diameter)
    return figures


def load(path: PathLike) -> Result:
    """Reads a file that a search wrote, or raises a ResultError that says why not."""
    result = Result(Path(path).absolute())
    with open_result(Path(path)) as file:
        for name, attribute in vars(Result).items():
            if isinstance(attribute, _ReadOnce):
                setattr(result, name, attribute.read(file))
        sizes = result.layer_sizes
        require_intact(sizes.ndim == 1 and sizes.size and sizes.all())
        by_depth = [result.counts_by_control, *result.costs.values()]
        require_intact(all(len(array) == len(sizes) for array in by_depth))
    return result
