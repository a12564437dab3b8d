"""Asks a finished search about any state. explorer/python/table.cpp does the looking up."""

import operator
import os
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._answers import Answer
from ._call import Caller, SearchError, call, core
from ._render.text import byte_size, counted
from ._spelling import path_and_bytes
from ._store.file import Counts, Integers, PathLike, ResultError, Source

OnePosition = ArrayLike | Answer | PathLike
Positions = ArrayLike | Sequence[OnePosition]

_WRITTEN = (str, os.PathLike, Answer)
_ALWAYS_FITS = 1 << 24  # bytes; to ask how much memory is free takes as long as a small sample


def flat(position: Any) -> Any:
    """Numbers in one row, whatever their shape. Any other form stays as it is."""
    return position if isinstance(position, _WRITTEN) else np.asarray(position).ravel()


def tiles_of(puzzle: Mapping[str, Any], position: Any) -> NDArray[Any]:
    """A text or a path goes through the commands' reader, which needs the extension."""
    if isinstance(position, str | os.PathLike):
        keywords = {"puzzle": puzzle["definition"], "goal": puzzle["starts"][0], "moves": ""}
        replies, _ = call("apply", keywords | {"position": os.fspath(position)})
        if len(replies) != 1:
            raise ValueError(f"give one position, not {len(replies)}")
        position = Answer(*replies[0])
    return np.ravel(position.position if isinstance(position, Answer) else position)


def _twos_complement(entry: Any) -> Any:
    """Of a matrix's entry. One that does not fit in 32 bits becomes something that is no tile."""
    if not isinstance(entry, int | float | np.number):
        return entry
    return float(entry) % 2**32 if -(2**31) < entry < 2**31 else str(entry)


def _is_tile(entry: Any) -> bool:
    with suppress(TypeError, ValueError, OverflowError):
        return bool(entry == int(entry) and 0 <= entry < 2**32)
    return False


def _whole(name: str, value: Any, end: int) -> int:
    with suppress(TypeError):
        if 0 <= (number := operator.index(value)) < end:
            return number
    raise ValueError(f"{name} must be a whole number from 0 to {end - 1:,}, not {value!r}")


class _Opener(Caller):
    def fail(self, exit_code: int, text: bytes) -> NoReturn:
        raise ResultError(text.decode(errors="replace"))


class Table:
    """Every distance that one search found. Made by Result.table().

    A distance is the fewest moves **from a start to the position**. If `directed` is true, that is
    not the length of the way back, and words and best moves run from the start as well.

    A position is its tiles in reading order, with 0 for a blank; a board's may also be in rows. A
    batch has a position in each row. Bad input is a ValueError, and a damaged table a ResultError.

    Any number of threads may use one Table. It is pickled as its file's path, or as its bytes if it
    has no file, and processes that open the same file share its memory.
    """

    name: str
    directed: bool
    """Whether some move has no inverse, so that the way from a start differs from the way back."""
    places: int
    """The entries of a position."""
    move_names: tuple[str, ...]
    layer_sizes: Counts

    def __init__(self, source: Source, puzzle: Mapping[str, Any], layer_sizes: Counts) -> None:
        self._source, self._puzzle, self.layer_sizes = source, puzzle, layer_sizes
        self._core = core().Table(_Opener({}, "", False, False), path_and_bytes(source))
        self.name, self.move_names = puzzle["name"], tuple(puzzle["move_names"])
        self.directed, self.places = not puzzle["undirected"], len(puzzle["starts"][0])
        stored = (tuple(self._core.layer_sizes), self._core.places)
        if stored != (tuple(layer_sizes.tolist()), self.places):
            raise ResultError(f"{self.path} has been replaced by another search. Load it again")
        is_grid = puzzle["columns"] > 0 and not puzzle["holes"]
        self._grid = (puzzle["rows"], puzzle["columns"]) if is_grid else None
        self._is_signed = puzzle["kind"] == "matrices"
        self._shapes = {(self.places,), (1, self.places), self._grid}
        self._tile_type = np.int32 if max(puzzle["starts"][0]) < 2**31 else np.uint32

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._source, self._puzzle, self.layer_sizes)

    def __repr__(self) -> str:
        way = "directed: distances run from the start" if self.directed else "undirected"
        depth = len(self.layer_sizes) - 1
        return f"<Table {self.name!r}: {counted(self.states, 'state')} to depth {depth}, {way}>"

    @property
    def path(self) -> Path | None:
        """The result file; None if the search wrote none."""
        return None if isinstance(self._source, bytes) else self._source

    @property
    def states(self) -> int:
        return sum(self.layer_sizes.tolist())

    def _fits(self, shape: tuple[int, ...]) -> bool:
        """A board with its sides exchanged would be read as another position."""
        return shape in self._shapes or (
            self._grid is None and len(shape) == 2 and shape[0] * shape[1] == self.places
        )

    def _what_a_position_is(self) -> str:
        in_rows = " or {} rows of {}".format(*self._grid) if self._grid else ""
        return f"a position of {self.name} is {self.places} whole numbers{in_rows}"

    def _read(self, written: Any) -> NDArray[Any]:
        """With `keep`, a text may have the tokens of the whole puzzle or the merged ones."""
        if (whole := self._core.whole_puzzle) is None:
            return tiles_of(self._puzzle, written)
        try:
            return tiles_of({"definition": whole[0].decode(), "starts": [whole[1]]}, written)
        except ValueError:
            with suppress(ValueError):
                return tiles_of(self._puzzle, written)
            raise

    def _checked(self, position: Any) -> list[int]:
        if isinstance(position, _WRITTEN):
            position = self._read(position)
        array = np.asarray(position, object)
        if not self._fits(array.shape):
            raise ValueError(f"{self._what_a_position_is()}, but this has the shape {array.shape}")
        entries = array.ravel().tolist()
        if self._is_signed:
            entries = list(map(_twos_complement, entries))
        for entry in entries:
            if not _is_tile(entry):
                raise ValueError(f"{entry!r:.80} is not a tile: {self._what_a_position_is()}")
        return list(map(int, entries))

    def _tiles(self, position: Any) -> list[int]:
        """The usual forms take the short way, since a search may ask millions of times."""
        try:
            array = np.asarray(position)
            if array.shape in self._shapes and array.dtype.kind in "iu":
                tiles: list[int] = array.ravel().tolist()
                if min(tiles) >= 0 and max(tiles) < 2**32:
                    return tiles
        except ValueError:  # its rows differ in length
            pass
        return self._checked(position)

    def _row(self, number: int, position: Any) -> list[int]:
        try:
            return self._tiles(position)
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None

    def _rows(self, positions: Any) -> Integers:
        """Two-dimensional, of native integers. Those that are already so are not copied."""
        try:
            array = np.asarray(positions)
        except ValueError:  # its rows differ in length or form
            array = np.empty(len(positions), object)
        if array.shape == (0,):
            return np.zeros((0, self.places), np.uint32)
        if array.ndim == 0 or (array.ndim == 1 and array.dtype.kind in "biuf"):
            raise ValueError(
                "a batch has a position in each row. For one position, call distance(x) or "
                "word(x), or give [x]"
            )
        if array.dtype.kind not in "biuf":
            given = positions if isinstance(positions, list | tuple) else array
            rows = [self._row(number, position) for number, position in enumerate(given)]
            return np.array(rows, np.uint32).reshape(len(rows), self.places)
        if not self._fits(array.shape[1:]):
            raise ValueError(
                f"{self._what_a_position_is()}, but the batch's shape is {array.shape}"
            )
        array = array.reshape(len(array), self.places)
        if self._is_signed and array.size:
            if not -(2**31) < array.min() <= array.max() < 2**31:
                raise ValueError("the entries of a matrix are limited to 32 bits")
            array = array.astype(np.float64 if array.dtype.kind == "f" else np.int64) % 2**32
        if array.dtype.kind in "iu":
            return np.require(array, array.dtype.newbyteorder("="), "A")
        with np.errstate(invalid="ignore"):
            whole = array.astype(np.uint32)
        for number in np.flatnonzero((whole != array).any(axis=1))[:1]:
            self._row(number, array[number])  # says what is wrong with it
        return whole

    def _room_for(self, count: int, what: str) -> NDArray[np.uint32]:
        size = 4 * count * self.places
        if size > _ALWAYS_FITS and size > (free := core().free_memory()):
            raise SearchError(
                f"{what} has {counted(count, 'state')}, which would take {byte_size(size)}, and "
                f"{byte_size(free)} of memory is free. Try sample() with fewer"
            )
        return np.empty((count, self.places), np.uint32)

    def distance(self, position: OnePosition) -> int | None:
        """The fewest moves from a start to the position; None if the search did not reach it.

        The position may also be a text, a path or a Position.
        """
        found: int | None = self._core.distance(self._tiles(position))
        return found

    def distances(self, positions: Positions) -> NDArray[np.int32]:
        """The fewest moves from a start to each row; -1 where the search did not reach it."""
        rows = self._rows(positions)
        found = np.empty(len(rows), np.int32)
        self._core.distances(rows, found)
        return found

    def best_moves(self, positions: Positions) -> NDArray[np.bool_]:
        """For each row and each of `move_names`, whether that move is on a shortest path.

        It leads from the position to one nearer a start. If `directed`, it leads from such a one to
        the position. A start has no best move, nor has a position that was not reached.
        """
        rows = self._rows(positions)
        found = np.empty((len(rows), len(self.move_names)), np.bool_)
        self._core.best_moves(rows, found)
        return found

    def word(self, position: OnePosition) -> list[str] | None:
        """The names of the fewest moves that lead from the position to a start.

        If `directed`, they lead from a start to the position. None if it was not reached.
        """
        moves, names = self._core.word(self._tiles(position)), self.move_names
        return None if moves is None else [names[move] for move in moves]

    def sample(self, count: int, depth: int | None = None, seed: int | None = None) -> Integers:
        """Rows drawn evenly and independently from the states at the depth, or from all.

        A seed gives the same rows on every machine. Without one, each call gives others.
        """
        count = _whole("count", count, 2**63)
        depth = None if depth is None else _whole("depth", depth, len(self.layer_sizes))
        seed = secrets.randbits(64) if seed is None else _whole("seed", seed, 2**64)
        rows = self._room_for(count, "the sample")
        self._core.sample(depth, seed, rows)
        return rows.view(self._tile_type)

    def layer(self, depth: int) -> Integers:
        """Every state at the depth, as rows. A SearchError if they would not fit in memory."""
        depth = _whole("depth", depth, len(self.layer_sizes))
        rows = self._room_for(int(self.layer_sizes[depth]), f"layer {depth}")
        self._core.layer(depth, rows)
        return rows.view(self._tile_type)
