"""What the functions other than explore() return: a command's JSON, with its keys as attributes."""

import json
from typing import Any


class Answer:
    """str() gives what the command prints for people, and to_dict() what it prints with --json."""

    def __init__(self, json_text: bytes, text: bytes) -> None:
        self._values: dict[str, Any] = json.loads(json_text)
        self._text = text.decode(errors="replace").strip("\n")

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._values:
            return self._values[name]
        raise AttributeError(f"this {type(self).__name__} has no {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._values]

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r:.80}" for name, value in self._values.items())
        return f"{type(self).__name__}({listed})"

    def __str__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """What IPython and Jupyter show."""
        printer.text(self._text)

    def to_dict(self) -> dict[str, Any]:
        return dict(self._values)


class Plan(Answer):
    """What a search would need."""

    fits: bool
    engine: str
    device: str
    estimated_states: float
    memory_bytes_per_rank: float
    disk_bytes: float
    seconds: float | None
    seconds_range: list[float] | None
    search_seconds_range: list[float] | None
    node_hours: float | None
    fewest_nodes: int | None
    fewest_device_nodes: int | None
    trial_command: str | None


class Device(Answer):
    """A GPU or another device that a search can run on."""

    id: str
    name: str
    memory_bytes: int
    gpu: bool


class Status(Answer):
    """How far a search has come. The depth is None until it has a layer."""

    running: bool
    complete: bool
    depth: int | None
    layer_sizes: list[int]
    checkpoint_depth: int | None


class Solvability(Answer):
    """It is true if the position can be solved."""

    solvable: bool

    def __bool__(self) -> bool:
        return self.solvable


class Solution(Answer):
    """Without a length if there is none."""

    solvable: bool
    length: int | None
    optimal: bool
    word: list[str] | None
    words: list[list[str]]
    words_complete: bool
    goal_index: int | None


class Position(Answer):
    """A position in rows. It can be passed on wherever a position is taken."""

    position: list[list[int]]


class Verification(Answer):
    """It is true if every check passed."""

    ok: bool
    checks: list[dict[str, Any]]
    notes: list[str]

    def __bool__(self) -> bool:
        return self.ok
