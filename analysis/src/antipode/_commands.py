"""The commands as functions. Keywords are their long options, and attributes their JSON keys.

Bad input raises ValueError, and a lack of memory, disk or time a SearchError. A function that is
given one puzzle or position returns one value, and one that is given several returns a list.
"""

from __future__ import annotations

import json
import os
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._answers import Answer, Device, Plan, Position, Solution, Solvability, Status, Verification
from ._call import call, is_one_of_several_ranks
from ._progress import ProgressCallback
from ._result import Result, load
from ._spelling import are_generators, as_cycles, config, matrix_config, path_and_bytes, plain
from ._store.file import PathLike
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options as typed

Progress = bool | ProgressCallback | None


def _one_or_list(values: list[Any], several: bool) -> Any:
    return values if several else values[0]


def _answers(kind: type[Answer], replies: tuple[list[tuple[bytes, bytes]], bool]) -> Any:
    pairs, several = replies
    return _one_or_list([kind(*pair) for pair in pairs], several or len(pairs) != 1)


def _with_puzzle(keywords: dict[str, Any]) -> dict[str, Any]:
    """With any generators or matrices, and what goes with them, made into a config."""
    keywords = dict(keywords)
    generators, name = keywords.pop("generators", None), keywords.pop("name", None)
    matrices, modulus, projective = (
        keywords.pop(key, None) for key in ("matrices", "modulus", "projective")
    )
    if matrices is not None:
        if generators is not None or keywords.get("puzzle") is not None:
            raise TypeError("give one of a puzzle, generators and matrices")
        return keywords | {"puzzle": matrix_config(matrices, modulus, projective, name)}
    if modulus is not None or projective:
        raise TypeError("modulus and projective are for a puzzle that is given by matrices")
    if generators is None and are_generators(keywords.get("puzzle")):
        generators = keywords.pop("puzzle")
    if generators is None:
        if name is not None:
            raise TypeError("name is for a puzzle that is given by generators")
        return keywords
    if keywords.get("puzzle") is not None:
        raise TypeError("give a puzzle or generators, not both")
    if isinstance(generators, str) and name is None:
        return keywords | {"puzzle": generators}
    start = keywords.pop("start") if isinstance(keywords.get("start"), list) else None
    return keywords | {"puzzle": config(generators, start, name)}


def _plain(name: str, value: Any) -> Any:
    return plain(as_cycles(value) if name in ("puzzle", "generators") else value)


def _search_keywords(function: str, given: Mapping[str, Any]) -> tuple[dict[str, Any], str]:
    """For explore() and plan(): the keywords, and the call as Python source."""
    keywords = {name: _plain(name, value) for name, value in given.items() if value is not None}
    if not keywords.keys() & {"puzzle", "generators", "matrices"}:
        raise TypeError(f"{function}() needs a puzzle, such as '4x3' or 'lrx:8', or generators")
    listed = ", ".join(f"{name}={value!r}" for name, value in keywords.items())
    return _with_puzzle(keywords), f"import antipode; antipode.{function}({listed})"


def explore(
    puzzle: typed.PuzzleLike | None = None,
    *,
    generators: typed.GeneratorsLike | None = None,
    name: str | None = None,
    progress: Progress = None,
    mpi: bool = True,
    **options: Unpack[typed.ExploreOptions],
) -> Result | Any:
    """Searches breadth-first, and returns a Result. No file is written without `output`.

        explore("4x3")
        explore("lrx:4..10")  # a list
        explore(generators=["(1,2,3,4)", "(1,2)"], closure="inverses", start=[0, 0, 1, 1])
        explore(matrices=[[[1, 1], [0, 1]], [[1, 0], [1, 1]]], modulus=17, closure="inverses")

    Generators are a list, an array, or a dictionary by name, of lists or texts of cycles.
    Under mpirun all ranks make the same call and share the search, unless `mpi` is false.
    """
    given = {"puzzle": puzzle, "generators": generators, "name": name, **options}
    keywords, command = _search_keywords("explore", given)
    shared = mpi and is_one_of_several_ranks()
    sources, several = call(
        "explore", keywords, command=command, progress=progress, on_all_ranks=shared
    )
    results = [load(os.fsdecode(path)) if path else Result(image) for path, image in sources]
    return _one_or_list(results, several or isinstance(keywords["puzzle"], list))


def plan(
    puzzle: typed.PuzzleLike | None = None,
    *,
    generators: typed.GeneratorsLike | None = None,
    name: str | None = None,
    mpi: bool = True,
    **options: Unpack[typed.PlanOptions],
) -> Plan | Any:
    """Says what explore() would need: plan("4x4", ranks=64, memory="24G").fits

    The option --from is `from_`, and takes the path of a trial's result file.
    """
    given = {"puzzle": puzzle, "generators": generators, "name": name, **options}
    keywords, command = _search_keywords("plan", given)
    if "from_" in keywords:
        keywords["from"] = keywords.pop("from_")
    shared = mpi and is_one_of_several_ranks()
    return _answers(Plan, call("plan", keywords, command=command, on_all_ranks=shared))


def status(directory: PathLike) -> Status | Any:
    """Says how far the search with this checkpoint directory has come, while it runs or after."""
    return _answers(Status, call("status", {"directory": plain(directory)}))


def stop(directory: PathLike) -> Answer:
    """Asks the search that holds this checkpoint directory to save and end. It does not wait."""
    pairs, _ = call("stop", {"directory": plain(directory)})
    return Answer(*pairs[0])


def _position_keywords(given: Mapping[str, Any]) -> dict[str, Any]:
    return _with_puzzle(
        {name: _plain(name, value) for name, value in given.items() if value is not False}
    )


def _with_table(
    given: Mapping[str, Any],
) -> tuple[dict[str, Any], list[tuple[bytes, bytes]]]:
    """The keywords, and the source of a table that is given as a Result or a Table."""
    table = given.get("table")
    if not isinstance(table, Result | Table):
        return _position_keywords(given), []
    return _position_keywords({**given, "table": "result"}), [path_and_bytes(table._source)]


def _move_text(moves: Any) -> Any:
    word = moves.to_dict() if isinstance(moves, Answer) else plain(moves)
    return json.dumps(list(map(str, word))) if isinstance(word, list) else word


def check(position: typed.PositionLike, **options: Unpack[typed.CheckOptions]) -> Solvability | Any:
    """Says whether a position can be solved, and why: check("1 2/3 0").solvable"""
    return _answers(
        Solvability, call("check", _position_keywords({"position": position, **options}))
    )


def solve(
    position: typed.PositionLike | None = None,
    *,
    progress: Progress = None,
    **options: Unpack[typed.SolveOptions],
) -> Solution | Any:
    """Finds a shortest way from a position to the goal.

    solve("8 6 7/2 5 4/3 0 1").length
    solve([1, 0, 4, 3, 2], puzzle="lrx:5").word
    solve(scramble="L X L L X", puzzle="lrx:5", all=True).words
    """
    moves = _move_text(options.get("scramble"))
    if position is None and moves is None and not (options.get("compare") or options.get("puzzle")):
        raise TypeError("solve() needs a position or a scramble")
    keywords, sources = _with_table({"position": position, **options, "scramble": moves})
    return _answers(Solution, call("solve", keywords, sources, progress=progress))


def apply(
    position: typed.PositionLike,
    moves: PathLike | Iterable[str | int] | Solution,
    **options: Unpack[typed.ApplyOptions],
) -> Position | Any:
    """Makes moves on a position, which may be "solved": apply("1 2/3 0", "R D").position"""
    given = _move_text(moves)
    return _answers(
        Position,
        call("apply", _position_keywords({"position": position, "moves": given, **options})),
    )


def scramble(
    puzzle: typed.PuzzleLike | None = None, **options: Unpack[typed.ScrambleOptions]
) -> Position | Any:
    """Draws evenly from the positions that can be solved. With `count`, it returns a list."""
    if puzzle is None and options.get("table") is None and options.get("matrices") is None:
        raise TypeError("scramble() needs a puzzle or a table")
    keywords, sources = _with_table({"puzzle": puzzle, "seed": secrets.randbits(63), **options})
    pairs, _ = call("scramble", keywords, sources)
    return _answers(Position, (pairs, "count" in options))


def families() -> list[str]:
    """The puzzles that have a name, with their parameters: "lrx:N", "dino" and so on."""
    listed = [Answer(*pair) for pair in call("families", {})[0]]
    return [f"{one.name}:{one.parameters}".removesuffix(":") for one in listed]


def devices() -> list[Device]:
    """Those that CUDA and OpenCL offer here: explore("7x2", device=devices()[0].id)"""
    return [Device(*pair) for pair in call("devices", {})[0]]


def _sources(results: Iterable[Result | PathLike]) -> list[tuple[bytes, bytes]]:
    return [path_and_bytes(r._source if isinstance(r, Result) else Path(r)) for r in results]


def verify(result: Result | PathLike, other: Result | PathLike | None = None) -> Verification:
    """Rechecks a result, and compares it with published counts and with another run."""
    pairs, _ = call("verify", {}, _sources([result] if other is None else [result, other]))
    return Verification(*pairs[0])


def show(result: Result | PathLike) -> Answer:
    """What the command `show` prints: as text with str(), and as JSON with to_dict()."""
    pairs, _ = call("show", {}, _sources([result]))
    return Answer(*pairs[0])


def export(
    results: Result | PathLike | Iterable[Result | PathLike],
    output: PathLike | None = None,
    **options: Unpack[typed.ExportOptions],
) -> str | Any:
    """Gives results in a form for a paper or another tool: export(results, format="latex")

    It returns the text, or the bytes of an .npz. With `output` it returns the path that it wrote.
    """
    sources = _sources([results] if isinstance(results, Result | str | os.PathLike) else results)
    if not sources:
        raise ValueError("give at least one result")
    pairs, _ = call("export", plain({"output": output, **options}), sources)
    path, content = pairs[0] if pairs else (b"", b"")
    if path:
        return Path(os.fsdecode(path))
    return content if options.get("format") == "npz" else content.decode()
