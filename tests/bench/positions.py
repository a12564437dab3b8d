#!/usr/bin/env python3
"""Measures check and solve, and prints times as ratios to other work of the same run.

FILE holds 4x4 positions, one a line, each followed by its optimal length: Korf's 100, say, with
--goal first. Tables are built in a temporary cache. The exit code is 1 if a length is wrong.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(program: Path, *words: str | Path) -> tuple[float, str]:
    """The wall-clock seconds and the output of one run."""
    began = time.perf_counter()
    done = subprocess.run([program, *words], check=True, stdout=subprocess.PIPE, text=True)
    return time.perf_counter() - began, done.stdout


def given_lengths(file: Path) -> list[int]:
    lines = (line.partition("#")[0].split() for line in file.read_text().splitlines())
    return [int(fields[-1]) for fields in lines if fields]


def measure_optimal(program: Path, file: Path, goal: str, yardstick: float | None) -> bool:
    right = True
    for name, options in (("default", []), ("large", ["--tables", "large"])):
        with tempfile.TemporaryDirectory() as cache:
            words = ["solve", str(file), "--goal", goal, "--cache", cache, "--json", *options]
            cold, output = timed(program, *words)
            warm, _ = timed(program, *words)
            megabytes = sum(table.stat().st_size for table in Path(cache).iterdir()) / 1e6
        solutions = [json.loads(line) for line in output.splitlines()]
        lengths = [solution["length"] for solution in solutions]
        nodes = sum(solution["nodes"] for solution in solutions) / len(solutions)
        agree = lengths == given_lengths(file)
        right = right and agree
        ratio = f" = {cold / yardstick:.2f} searches of 7x2" if yardstick else ""
        print(f"{name} tables: lengths {'right' if agree else 'WRONG'}, sum {sum(lengths)}")
        print(f"  {megabytes:.1f} MB; {nodes:,.0f} nodes a position")
        print(f"  building and solving {cold:.2f} s{ratio}; from the cache {warm:.2f} s")
    return right


def measure_growth(program: Path, scratch: Path) -> None:
    """Each ratio stays near or under 1 if time grows no faster than the work named."""
    board = scratch / "board.txt"
    for command, unit, sides in (
        ("check", "n log n", (500, 1000, 2000)),
        ("solve", "move", (50, 100, 200)),
    ):
        first = None
        for side in sides:
            board.write_text(timed(program, "scramble", f"{side}x{side}", "--seed", "1")[1])
            seconds, output = min(timed(program, command, board) for _ in range(3))
            if command == "check":
                work = side * side * math.log2(side * side)
            else:
                work = int(output.partition(" ")[0].replace(",", ""))
            first = first or seconds / work
            print(
                f"{command} {side}x{side}: {seconds:.3f} s, {seconds / work * 1e9:.1f} ns "
                f"per {unit}, {seconds / work / first:.2f} of the smallest board's"
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--goal", default="last")
    parser.add_argument("--program", type=Path, default=Path("build/antipode"))
    parser.add_argument(
        "--no-yardstick", action="store_true", help="skip the search of 7x2, which needs 2.6 GB"
    )
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        yardstick = None
        if not arguments.no_yardstick:
            result = Path(scratch) / "7x2.h5"
            yardstick, _ = timed(program, "explore", "7x2", "--quiet", "-o", result)
            print(f"explore 7x2: {yardstick:.2f} s")
        right = measure_optimal(program, arguments.file, arguments.goal, yardstick)
        measure_growth(program, Path(scratch))
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
