"""Opens a result file, and turns whatever is wrong with it into one plain ResultError."""

import importlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1

Counts = NDArray[np.uint64]
Integers = NDArray[np.integer[Any]]
PathLike = str | os.PathLike[str]
Source = Path | bytes  # a result file, or the bytes of one that was never written


class ResultError(Exception):
    """A file is missing, foreign, damaged or of a newer format, or lacks what was asked for."""


@contextmanager
def open_result(source: Source) -> Iterator[h5py.File]:
    """The open file. Anything that goes wrong in reading it inside the block counts as damage.

    HDF5 is given a stream and not a name. It then takes no lock, and does not mind who else has
    the file open.
    """
    where = "the result" if isinstance(source, bytes) else source
    foreign = ResultError(
        f"{where} is not an antipode result file. "
        "Make one with 'antipode explore PUZZLE -o FILE.h5'"
    )
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(
                BytesIO(source) if isinstance(source, bytes) else source.open("rb")
            )
            head = stream.read(1 << 17)
        except OSError as error:
            raise ResultError(f"cannot open {where}: {error.strerror}") from None
        if not head.startswith(b"\x89HDF\r\n\x1a\n"):
            raise foreign
        try:
            file = stack.enter_context(h5py.File(stream, "r"))
            if "format" not in file.attrs or "format_version" not in file.attrs:
                raise foreign
            _check_label_heap(head)
            if decoded(file.attrs["format"]) != "antipode":
                raise foreign
            version = int(file.attrs["format_version"])
            if version > FORMAT_VERSION:
                raise ResultError(
                    f"{where} has the newer format version {version}; this package reads up to "
                    f"version {FORMAT_VERSION}. Install a newer one"
                )
            yield file
        except (OSError, LookupError, RuntimeError, TypeError, ValueError, OverflowError) as error:
            raise ResultError(f"{where} {_diagnosis(head, error)}") from error


def _diagnosis(head: bytes, error: Exception) -> str:
    # A writer sets a flag in the superblock, from its version 2 on, until it closes the file.
    version, flags = head.ljust(12, b"\0")[8:12:3]
    if version >= 2 and flags & 1:
        return "is in use: a program has it open for writing. Close it there, and try again"
    fault = "it is cut short" if "truncated" in str(error) else "part of it cannot be read"
    return f"is damaged: {fault}. Copy it again, or make it anew with 'antipode explore'"


def _check_label_heap(head: bytes) -> None:
    """HDF5 keeps no checksum for the heap that holds `format`, and can loop for ever on a bad one.

    The heap is a 16-byte header with its size, then objects that each begin with an index and a
    size. Index 0 is the free space, whose size includes its own header.
    """
    begin = head.find(b"GCOL", 0, 8192)
    if begin < 0:
        return

    def number(at: int, length: int) -> int:
        return int.from_bytes(head[begin + at : begin + at + length], "little")

    size, at = number(8, 8), 16
    require_intact(4096 <= size <= len(head) - begin and number(at, 2) <= 1)
    while at + 16 <= size:
        length = number(at + 8, 8)
        step = 16 + (length + 7) // 8 * 8 if number(at, 2) else length
        require_intact(16 <= step <= size - at)
        at += step


def require_intact(sound: object) -> None:
    """Inside open_result(), reports the file as damaged unless `sound`."""
    if not sound:
        raise ValueError("the parts of the file do not agree")


def decoded(value: Any) -> Any:
    """An attribute or a stored text as the Python value."""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return value.item() if isinstance(value, np.generic) else value


def read_attributes(group: h5py.Group) -> dict[str, Any]:
    return {name: decoded(value) for name, value in group.attrs.items()}


def read_texts(dataset: h5py.Dataset) -> tuple[str, ...]:
    return tuple(decoded(text) for text in dataset[()])


def read_positions(dataset: h5py.Dataset) -> Integers:
    """A row for each. A matrix's negative entries are stored in two's complement."""
    rows: Integers = dataset[()]
    of_matrices = decoded(dataset.file["puzzle"].attrs["kind"]) == "matrices"
    return rows.view(np.int32) if of_matrices and rows.itemsize == 4 else rows


def read_rows(group: h5py.Group, name: str) -> list[list[int]]:
    """A table's rows, without their padding."""
    table: list[list[int]] = group[name][()].tolist()
    if f"{name}_lengths" not in group:
        return table
    return [row[:length] for row, length in zip(table, group[f"{name}_lengths"][()], strict=True)]


def missing_data(source: Source, what: str, **options: object) -> ResultError:
    """Says how to get what the result lacks, in the names of the front end that made it."""
    with open_result(source) as file:
        if "max_depth" in file["run"].attrs:
            options["max_depth"] = decoded(file["run"].attrs["max_depth"])
    if isinstance(source, bytes):
        keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
        return ResultError(f"the result has no {what}. Search again with {keywords}")
    flags = " ".join(
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
        for name, value in options.items()
    )
    return ResultError(
        f"{source} has no {what}. Search again with {flags}: 'antipode show {source} --definition "
        f"> puzzle.toml', then 'antipode explore puzzle.toml {flags}'"
    )


def optional_library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise ImportError(f"this needs {package}: pip install {package}") from error
