"""Spells Python's values as the texts that the command line takes, so one reader checks both."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import tomli_w

from ._answers import Answer
from ._store.file import Source

_POSITIONS = ("position", "goal", "start")
_GOAL_NAMES = ("last", "first", "spiral")


def plain(value: Any) -> Any:
    """With lists for arrays, tuples and ranges, texts for paths, and ints for whole floats."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Answer):  # it stands for its position, whatever its goal was
        values = value.to_dict()
        return {"position": values["position"]} if "position" in values else values
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | Iterator):
        return [plain(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"expected a number, a text, a path, a list or an array, not {value!r}")


def _positions(value: Any) -> str:
    """Lists and dictionaries go as JSON, and so mean what they would in a file."""
    if isinstance(value, list):  # a fault's line is then its place in the list
        return "[" + ",\n".join(json.dumps(item, ensure_ascii=False) for item in value) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)


def texts(keyword: str, value: Any) -> list[str]:
    """The values of the option, given the plain() value of its keyword."""
    if isinstance(value, bool):
        return [str(value).lower()]
    if keyword == "goal" and isinstance(value, list) and any(g in _GOAL_NAMES for g in value):
        return list(map(_positions, value))
    if keyword in _POSITIONS:
        return [_positions(value)]
    if isinstance(value, dict):
        return [json.dumps(value)]
    if not isinstance(value, list):
        return [str(value)]
    if keyword == "puzzle":
        return list(map(str, value))
    return [("x" if keyword == "size" else ",").join(map(str, value))]


def as_cycles(puzzle: Any) -> Any:
    """Tuples of numbers that would not do as lists become cycles, as they are in the same text."""
    if not isinstance(puzzle, list | tuple) or not all(isinstance(p, tuple) for p in puzzle):
        return puzzle
    tuples = plain(puzzle)
    if not tuples or not all(isinstance(point, int) for each in tuples for point in each):
        return puzzle
    size = len(tuples[0])
    orders = (list(range(size)), list(range(1, size + 1)))
    are_lists = any(all(sorted(each) == order for each in tuples) for order in orders)
    if are_lists and any(each != sorted(each) for each in tuples):
        return puzzle
    return [f"({','.join(map(str, each))})" for each in tuples]


def are_generators(puzzle: Any) -> bool:
    """Whether a plain() value in the place of a puzzle lists generators rather than puzzles."""
    if not isinstance(puzzle, list):
        return isinstance(puzzle, dict)
    return not all(isinstance(item, str) and not item.lstrip().startswith("(") for item in puzzle)


def _toml(kind: str, keys: Mapping[str, Any]) -> str:
    table = {key: value for key, value in keys.items() if value is not None}
    try:
        return tomli_w.dumps({kind: table}, indent=0)
    except TypeError:  # of all plain() values, TOML lacks only this one
        raise ValueError("None stands among the generators or in the start") from None


def config(generators: Any, start: Any = None, name: str | None = None) -> str:
    """The text of a config, which can stand in the place of a puzzle's name."""
    several = isinstance(start, list) and any(isinstance(item, list) for item in start)
    keys = {"generators": generators, "starts" if several else "start": start, "name": name}
    return _toml("permutation", keys)


def matrix_config(matrices: Any, modulus: Any, projective: Any, name: str | None) -> str:
    keys = {"modulus": modulus, "projective": projective, "name": name or "matrices"}
    return _toml("matrices", keys | {"generators": matrices})


def path_and_bytes(source: Source) -> tuple[bytes, bytes]:
    """A result as the extension takes it: one of the two is empty."""
    return (b"", source) if isinstance(source, bytes) else (os.fsencode(source), b"")
