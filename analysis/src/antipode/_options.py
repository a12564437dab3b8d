"""The keywords of each function, for editors and type checkers. They are the long options."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import NDArray

from ._answers import Answer
from ._store.file import PathLike

Size = str | float  # "2G", or bytes
PositionLike = PathLike | Sequence[Any] | NDArray[Any] | Answer
MovesLike = PathLike | Iterable[str | int] | Answer
TableLike = PathLike | Any  # or a Result or a Table, which are in later layers
GeneratorsLike = Sequence[Any] | Mapping[str, Any] | NDArray[Any]
PuzzleLike = PathLike | GeneratorsLike

# What follows is written by scripts/make-reference.py.


class ExploreOptions(TypedDict, total=False):
    metric: Literal["stm", "mtm"] | None
    closure: Literal["none", "inverses", "powers"] | None
    moves: str | Sequence[str] | None
    unit_costs: bool
    blank: str | tuple[int, int] | None
    start: PositionLike | None
    max_depth: int | None
    engine: Literal["auto", "dense", "sparse"] | None
    symmetry: Literal["auto", "off"] | None
    threads: int | None
    memory: Size | None
    device: str | None
    device_memory: Size | None
    scratch: PathLike | None
    checkpoint: PathLike | None
    checkpoint_every: float | None
    checkpoint_disk: Size | None
    time_limit: float | None
    statistics: bool
    words: bool
    all_starts: bool
    save: Literal["distances", "graph", "table"] | None
    keep: str | Sequence[int | str] | None
    sample: int | None
    sample_uniform: int | None
    seed: int | None
    output: PathLike | None
    force: bool
    quiet: bool
    matrices: GeneratorsLike | None
    modulus: int | None
    projective: bool


class PlanOptions(TypedDict, total=False):
    metric: Literal["stm", "mtm"] | None
    closure: Literal["none", "inverses", "powers"] | None
    moves: str | Sequence[str] | None
    unit_costs: bool
    blank: str | tuple[int, int] | None
    start: PositionLike | None
    max_depth: int | None
    engine: Literal["auto", "dense", "sparse"] | None
    symmetry: Literal["auto", "off"] | None
    threads: int | None
    memory: Size | None
    device: str | None
    device_memory: Size | None
    scratch: PathLike | None
    checkpoint: PathLike | None
    checkpoint_every: float | None
    checkpoint_disk: Size | None
    time_limit: float | None
    statistics: bool
    words: bool
    all_starts: bool
    save: Literal["distances", "graph", "table"] | None
    keep: str | Sequence[int | str] | None
    sample: int | None
    sample_uniform: int | None
    seed: int | None
    output: PathLike | None
    force: bool
    quiet: bool
    ranks: int | None
    ranks_per_node: int | None
    gpus_per_node: int | None
    memory_bandwidth: Size | None
    network: Size | None
    disk: Size | None
    from_: PathLike | None
    job: PathLike | None
    matrices: GeneratorsLike | None
    modulus: int | None
    projective: bool


class ExportOptions(TypedDict, total=False):
    format: Literal["csv", "bfile", "latex", "npz", "edgelist", "mtx", "graphml"] | None
    data: (
        Literal[
            "layers",
            "antipodes",
            "diameters",
            "eccentricities",
            "triangle",
            "samples",
            "vertices",
            "edges",
            "summary",
        ]
        | None
    )
    multigraph: bool
    force: bool


class CheckOptions(TypedDict, total=False):
    size: str | tuple[int, int] | None
    puzzle: PuzzleLike | None
    goal: PositionLike | None
    closure: Literal["none", "inverses", "powers"] | None
    moves: str | Sequence[str] | None
    unit_costs: bool
    generators: GeneratorsLike | None
    matrices: GeneratorsLike | None
    modulus: int | None
    projective: bool


class SolveOptions(TypedDict, total=False):
    size: str | tuple[int, int] | None
    puzzle: PuzzleLike | None
    goal: PositionLike | None
    closure: Literal["none", "inverses", "powers"] | None
    moves: str | Sequence[str] | None
    unit_costs: bool
    metric: Literal["stm", "mtm"] | None
    notation: Literal["tile", "blank"] | None
    scramble: MovesLike | None
    table: TableLike | None
    all: bool
    max_words: int | None
    method: Literal["optimal", "fold", "pairs"] | None
    steps: bool
    html: PathLike | None
    force: bool
    time_limit: float | None
    tables: Literal["small", "medium", "large"] | None
    cache: PathLike | None
    threads: int | None
    memory: Size | None
    compare: bool
    count: int | None
    seed: int | None
    two_row_starts: bool
    pace: float | None
    generators: GeneratorsLike | None
    matrices: GeneratorsLike | None
    modulus: int | None
    projective: bool


class ApplyOptions(TypedDict, total=False):
    undo: bool
    size: str | tuple[int, int] | None
    puzzle: PuzzleLike | None
    goal: PositionLike | None
    closure: Literal["none", "inverses", "powers"] | None
    unit_costs: bool
    metric: Literal["stm", "mtm"] | None
    notation: Literal["tile", "blank"] | None
    generators: GeneratorsLike | None
    matrices: GeneratorsLike | None
    modulus: int | None
    projective: bool


class ScrambleOptions(TypedDict, total=False):
    table: TableLike | None
    depth: int | None
    count: int | None
    seed: int | None
    goal: PositionLike | None
    closure: Literal["none", "inverses", "powers"] | None
    moves: str | Sequence[str] | None
    unit_costs: bool
    matrices: GeneratorsLike | None
    modulus: int | None
    projective: bool
