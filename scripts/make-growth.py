#!/usr/bin/env python3
"""Makes the rows of docs/results/growth.csv, each by one search that others confirm.

Rows that the output already has are skipped, so a run that was stopped goes on where it was. To
make them all again, name a new output. Searches that disagree end the run. Needs Python 3.11.
"""

import argparse
import csv
import itertools
import json
import math
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomllib

ROOT = Path(__file__).resolve().parents[1]
COLUMNS = ["puzzle", "layer_sizes", "command", "confirmed_by"]
DENSE = "--engine dense"
SCRATCH = "--scratch scratch"

# The sparse engine confirms a whole search of up to SPARSE_STATES, or up to SPARSE_STATES_ALONE
# where the other layout cannot. Otherwise it confirms the layers that SPARSE_ARCS arcs lead to.
SPARSE_STATES = math.factorial(10)
SPARSE_STATES_ALONE = 10**8
SPARSE_ARCS = 20_000_000

# The coset layout confirms a whole search of up to this many states.
COSET_STATES = math.factorial(14)

# The dense engine has the symmetric layout for no more tokens than this (docs/limits.md).
SYMMETRIC_TOKENS = 20

# For each family, the first n to search and the last. The first is past the published tables, or
# where there are none it has a million states. No search needs more than 12 GB.
FAMILIES = {
    "block-interchange:{}": (10, 13),
    "burnt-pancake:{}": (10, 10),
    **{f"consecutive-k-cycles:{{}},{k}": (10, 14) for k in (3, 4, 5)},
    **{f"cubic-pancake:{{}},{flips}": (10, 13) for flips in (1, 3, 6, 7)},
    **{f"cubic-pancake:{{}},{flips}": (10, 14) for flips in (2, 4, 5)},
    "cyclic-coxeter:{}": (14, 14),
    "down-cycles:{}": (7, 12),
    "generalized-stars:{},2": (10, 14),
    **{f"increasing-k-cycles:{{}},{k}": (10, 13) for k in (3, 4, 5)},
    "koltsov3:{}": (10, 13),
    "larx:{}": (8, 13),
    "lsl-cycles:{}": (8, 13),
    "prefix-cycles:{}": (9, 13),
    "prefix-transpositions:{}": (11, 13),
    "rapaport-m1:{}": (13, 13),
    "sheveleva2:{},1": (10, 14),
    "signed-reversals:{}": (10, 10),
    "stars:{}": (12, 14),
    "three-cycles:{}": (10, 13),
    "three-cycles-01i:{}": (10, 14),
    "three-cycles-0ij:{}": (10, 14),
    **{f"wrapped-k-cycles:{{}},{k}": (10, 14) for k in (3, 4, 5)},
}

# Of SL(3,Z/m). The published tables end at 5, and the other moduli need too much memory or time.
MODULI = [*range(6, 19), 20, 21, 22, 24]


class Search(NamedTuple):
    puzzle: str  # as `KnownSizes::puzzle` in explorer/verify/known_sizes.hpp
    arguments: str


def member(name: str) -> Search:
    return Search(name, f"{name} {DENSE}")


def members(least: int, most: int) -> Iterator[Search]:
    for n in range(least, most + 1):
        for name, (first, last) in FAMILIES.items():
            if first <= n <= last:
                yield member(name.format(n))


def torus(size: str) -> Search:
    folder = "configs" if size == "3x3" else "docs/results"
    return Search(f"{size} torus", f"{folder}/{size}-torus.toml {DENSE}")


def two_blanks(columns: int, rows: int) -> Search:
    tiles = [0, *range(columns * rows - 1)]
    start = "/".join(" ".join(map(str, tiles[r * columns :][:columns])) for r in range(rows))
    size = f"{columns}x{rows}"
    return Search(f"{size} blanks 1,1 1,2", f"{size} --start '{start}' {DENSE}")


def searches() -> Iterator[Search]:
    """Roughly from the cheapest to the dearest."""
    yield from map(torus, ["4x2", "3x3", "5x2"])
    yield from itertools.starmap(two_blanks, [(4, 2), (3, 3), (5, 2)])
    yield from members(1, 11)
    yield from map(member, ["loopover:5x2", "loopover:4x3", "loopover:6x2"])
    yield from map(torus, ["4x3", "6x2"])
    yield from itertools.starmap(two_blanks, [(4, 3), (6, 2)])
    yield from members(12, 13)
    yield from map(member, ["globe:1,3", "globe:3,2"])
    yield two_blanks(7, 2)
    yield torus("7x2")
    yield from members(14, 14)
    for modulus in MODULI:
        yield from (member(f"{name}:3,{modulus}") for name in ("sl-fund-roots", "sl-root-weyl"))
    yield Search("unbounded board", "docs/results/unbounded.toml --max-depth 18")
    yield Search("6x6", f"6x6 --max-depth 24 {SCRATCH}")
    for cell in ("1,2", "1,3", "2,1", "2,2", "2,3"):
        yield Search(f"5x3 blank {cell}", f"5x3 --blank {cell} {DENSE} {SCRATCH}")


def board_edges(size: str, wrap: bool) -> list[list[int]]:
    columns, rows = map(int, size.split("x"))
    edges = set()
    for row, column in itertools.product(range(rows), range(columns)):
        for down, right in ((row + 1, column), (row, column + 1)):
            if wrap or (down < rows and right < columns):
                there = down % rows * columns + right % columns
                edges.add(tuple(sorted((row * columns + column, there))))
    return sorted(map(list, edges))


def with_idle_tokens(definition: dict[str, Any]) -> str:
    """The same puzzle with more tokens, which never move, so that it needs the coset layout.

    A board is given by its edges, so the program's own idea of its geometry is confirmed too.
    """
    if board := definition.get("board"):
        start = board["start"]
        tokens = sum(tile != 0 for tile in start)
        start = [*start, *range(tokens + 1, SYMMETRIC_TOKENS + 2)]
        return f"[graph]\nedges = {board_edges(board['size'], 'wrap' in board)}\nstart = {start}\n"
    generators = definition["permutation"]["generators"].values()
    longer = [[*move, *range(len(move), SYMMETRIC_TOKENS + 1)] for move in generators]
    return f"[permutation]\ngenerators = {longer}\n"


class Program:
    def __init__(self, path: Path, options: list[str], directory: Path) -> None:
        self.path = path
        self.options = options
        self.directory = directory

    def call(self, *arguments: str | Path) -> str:
        done = subprocess.run([self.path, *arguments], cwd=ROOT, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{shlex.join(map(str, done.args))}\n{done.stdout}{done.stderr}")
        return done.stdout

    def explore(self, arguments: str, output: str) -> Any:
        words = shlex.split(arguments.replace(SCRATCH, ""))
        files = ["--scratch", str(self.directory), "-o", str(self.directory / output), "--force"]
        return json.loads(self.call("explore", *words, *self.options, *files, "--json"))


def second_runs(search: Search, first: Any, program: Program) -> Iterator[tuple[str, str]]:
    """What each is called, and its arguments."""
    if first["engine"] == "sparse":
        if first["symmetries"] == 1:
            sys.exit(f"{search.puzzle} used no symmetry, so a run without is no second run")
        yield "a run without symmetry", f"{search.arguments} --symmetry off"
        return
    # Where the tokens take all orders, or half, the first run had the symmetric layout.
    states = first["states"]
    orders = math.factorial(sum(map(len, first["antipodes"][0])))
    by_cosets = states > SPARSE_STATES and orders / 2 <= states <= min(orders, COSET_STATES)
    if by_cosets:
        definition = tomllib.loads(program.call("show", first["output"], "--definition"))
        config = program.directory / "idle-tokens.toml"
        config.write_text(with_idle_tokens(definition))
        yield "the coset layout", f"{shlex.quote(str(config))} {DENSE}"
    sparse = search.arguments.replace(DENSE, "--engine sparse")
    if by_cosets or states > SPARSE_STATES_ALONE:
        expanded = itertools.accumulate(first["layer_sizes"])
        depth = sum(count * first["move_count"] <= SPARSE_ARCS for count in expanded)
        if depth < first["eccentricity"]:
            sparse += f" --max-depth {depth}"
    yield "the sparse engine", sparse


def make_row(search: Search, program: Program) -> dict[str, str]:
    first = program.explore(search.arguments, "first.h5")
    sizes = first["layer_sizes"]
    confirmations = []
    for name, arguments in second_runs(search, first, program):
        second = program.explore(arguments, "second.h5")
        count = len(sizes) if second["complete"] else len(second["layer_sizes"])
        if second["layer_sizes"] != sizes[:count]:
            sys.exit(f"{search.arguments}: {sizes}\nbut {arguments}: {second['layer_sizes']}")
        if second["puzzle"] == first["puzzle"]:
            program.call("verify", first["output"], second["output"])
        extent = "all" if count == len(sizes) else f"the first {count} of"
        confirmations.append(f"{name} in {extent} {len(sizes)} layers")
    return {
        "puzzle": search.puzzle,
        "layer_sizes": " ".join(map(str, sizes)),
        "command": f"./run explore {search.arguments}",
        "confirmed_by": " and ".join(confirmations),
    }


def write(rows: list[dict[str, str]], output: Path) -> None:
    def in_natural_order(row: dict[str, str]) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(3), row["puzzle"])

    partial = output.with_suffix(".partial")
    with partial.open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted(rows, key=in_natural_order))
    partial.replace(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "docs/results/growth.csv")
    parser.add_argument("--only", default="", metavar="REGEX", help="only puzzles that match")
    parser.add_argument("--program", type=Path, default=ROOT / "build/antipode")
    parser.add_argument("--scratch", default=".", metavar="DIR", help="on a disk with 50 GB free")
    parser.add_argument("options", nargs="*", help="for every search, after --: -- --threads 1")
    given = parser.parse_args()

    rows = []
    if given.output.exists():
        rows = list(csv.DictReader(given.output.read_text().splitlines()))
    done = {row["puzzle"] for row in rows}
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=given.scratch) as directory:
        program = Program(given.program.resolve(), given.options, Path(directory).resolve())
        for search in searches():
            if search.puzzle not in done and re.search(given.only, search.puzzle):
                rows.append(make_row(search, program))
                write(rows, given.output)
                print(f"{search.puzzle}: confirmed by {rows[-1]['confirmed_by']}", flush=True)


if __name__ == "__main__":
    main()
