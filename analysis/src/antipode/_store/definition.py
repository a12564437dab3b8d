"""The rules of a result's puzzle, read from the TOML that its file holds."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from .file import ResultError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Permutation = tuple[int, ...]  # acts as new[i] = old[p[i]]


@lru_cache(256)
def _parse(definition: str) -> dict[str, Any]:
    try:
        return tomllib.loads(definition)
    except ValueError as error:
        raise ResultError(f"the puzzle's definition is damaged: {error}") from error


def rules_of(puzzle: Mapping[str, Any]) -> Mapping[str, Any]:
    """Its table in the config, such as [board]. A space defined in C++ has none."""
    return {} if puzzle["kind"] == "custom" else _parse(puzzle["definition"])[puzzle["kind"]]


def generators(puzzle: Mapping[str, Any]) -> dict[str, Permutation]:
    """By name. Only a permutation puzzle has any."""
    listed = rules_of(puzzle)["generators"] if puzzle["kind"] == "permutation" else {}
    return {name: tuple(images) for name, images in listed.items()}


def changes_tokens(puzzle: Mapping[str, Any]) -> bool:
    """If not, every position is an arrangement of the start's tokens."""
    return puzzle["kind"] in ("matrices", "blocks", "rules")


def cells(puzzle: Mapping[str, Any]) -> list[tuple[int, int]]:
    """The row and the column of each place of a board. A hole is no place."""
    rows, columns = puzzle["rows"], puzzle["columns"]
    return [divmod(cell, columns) for cell in range(rows * columns) if cell not in puzzle["holes"]]


def inverse(permutation: Permutation) -> Permutation:
    return tuple(sorted(range(len(permutation)), key=permutation.__getitem__))


def cycles(permutation: Permutation) -> list[list[int]]:
    """The cycles of two places or more. A move takes the token on each place to the next."""
    destination = inverse(permutation)
    found: list[list[int]] = []
    seen: set[int] = set()
    for first, place in enumerate(destination):
        if first not in seen and place != first:
            found.append([first])
            while place != first:
                found[-1].append(place)
                place = destination[place]
            seen.update(found[-1])
    return found
