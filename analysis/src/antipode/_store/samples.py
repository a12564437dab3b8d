"""States drawn at random from a search, with their distances and best moves."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from .file import Integers, optional_library, read_positions


@dataclass(frozen=True, eq=False)
class Samples:
    """Row i of each array is one state.

    A state's `moves` are alternatives, not a word: each of them alone leads one step nearer the
    start. `mask` says the same with a column for each of `move_names`.
    """

    positions: Integers
    depths: Integers
    moves: list[tuple[str, ...]] = field(repr=False)
    mask: NDArray[np.bool_] = field(repr=False)
    move_names: tuple[str, ...]

    @property
    def distances(self) -> Integers:
        """Another name for `depths`."""
        return self.depths

    def to_numpy(self) -> dict[str, NDArray[Any]]:
        """The arrays of an exported .npz file, by name."""
        return {
            "positions": self.positions,
            "distances": self.depths,
            "mask": self.mask,
            "move_names": np.array(self.move_names, dtype=np.str_),
        }

    def to_pandas(self) -> Any:
        """A DataFrame with the columns depth, position and moves."""
        positions = [tuple(row) for row in self.positions.tolist()]
        columns = {"depth": self.depths, "position": positions, "moves": self.moves}
        return optional_library("pandas").DataFrame(columns)


def read_samples(group: h5py.Group, move_names: tuple[str, ...]) -> Samples:
    depths, numbers = group["depths"][()], group["moves"][()]
    offsets = group["move_offsets"][()].astype(np.int64)
    names = [move_names[number] for number in numbers.tolist()]
    moves = [tuple(names[first:end]) for first, end in pairwise(offsets.tolist())]
    mask = np.zeros((len(depths), len(move_names)), np.bool_)
    mask[np.repeat(np.arange(len(depths)), np.diff(offsets)), numbers] = True
    return Samples(read_positions(group["positions"]), depths, moves, mask, move_names)
