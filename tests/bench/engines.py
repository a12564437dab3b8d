#!/usr/bin/env python3
"""Measures the engines, and prints each time as a ratio to a yardstick of the same run.

Times are those of whole processes on two cores. Every result must pass `antipode verify`, and the
last case holds every search's time against the range that `plan` gave for it. All the cases
together take about ten minutes, 7 GB of memory and 10 GB of disk.
"""

import argparse
import functools
import itertools
import json
import math
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

NO_SHARING = "ANTIPODE_SHARED_MEMORY=0"
HERE = Path(__file__).resolve().parent
BLOCK_BYTES = 960
BLOCK_STATES = 7200
CORES = len(os.sched_getaffinity(0))
B = TypeVar("B")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int  # of the largest process
    output: str

    @property
    def result(self) -> dict[str, Any]:
        return dict(json.loads(self.output))

    @property
    def rate(self) -> float:
        return float(self.result["states"] / self.seconds)


@dataclass(frozen=True)
class Planned:
    name: str
    seconds: float  # that the search took
    least: float
    most: float

    @property
    def holds(self) -> bool:
        return self.least <= self.seconds <= self.most

    def __str__(self) -> str:
        return (
            f"{self.name}: {self.seconds:.2f} s, {'within' if self.holds else 'OUTSIDE'} "
            f"plan's {self.least:.2f} to {self.most:.2f} s"
        )


def measure(words: list[str], environment: dict[str, str]) -> Run:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began = time.perf_counter()
        child = subprocess.Popen(words, stdout=out, stderr=err, env=os.environ | environment)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if child.returncode != 0:
            raise SystemExit(f"{' '.join(words)} failed:\n{err.read()}")
        return Run(seconds, usage.ru_maxrss * 1024, out.read())


class Bench:
    """Makes each run once, however many cases use it, and keeps the best of its repeats."""

    def __init__(self, program: Path, folder: Path, repeats: int) -> None:
        self.program = str(program)
        self.folder = folder
        self.repeats = repeats
        self.planned: list[Planned] = []
        self.explore = functools.cache(self._explore)
        self.yardstick = functools.cache(self._yardstick)

    def _best(self, words: list[str], environment: dict[str, str]) -> Run:
        runs = (measure(words, environment) for _ in range(self.repeats))
        return min(runs, key=lambda run: run.seconds)

    def _yardstick(self, name: str, *arguments: str) -> Run:
        binary = self.folder / name
        if not binary.exists():
            source = HERE / "yardsticks" / f"{name}.cpp"
            flags = ["-std=c++20", "-O3", "-march=native", "-fopenmp"]
            subprocess.run(["g++", *flags, source, "-o", binary], check=True)
        return self._best([str(binary), *arguments], {"OMP_NUM_THREADS": "2"})

    def _explore(self, arguments: str, ranks: int = 1, threads: int = 2, setting: str = "") -> Run:
        """`setting` is one environment variable, as NAME=VALUE."""
        file = str(self.folder / "result.h5")
        launcher = ["mpirun", "--bind-to", "none", "--oversubscribe", "-np", str(ranks)]
        search = [str(self.folder) if word == "DIR" else word for word in arguments.split()]
        search += ["--threads", str(threads), "--json"]
        environment = dict([setting.split("=")] if setting else [])
        node = ["--ranks", str(ranks), "--ranks-per-node", str(ranks)] if ranks > 1 else []
        plan = measure([self.program, "plan", *search, *node], environment).result
        words = [*(launcher if ranks > 1 else []), self.program, "explore", *search]
        run = self._best([*words, "--force", "-o", file], environment)
        measure([self.program, "verify", file], {})

        # The search's own clock leaves out the launch, as plan does, but also any data set.
        seconds = run.seconds if "--save" in search else run.result["seconds"]
        turns = max(1, ranks * threads / CORES)  # plan gives each thread a core
        name = f"{arguments[:60]} on {ranks} x {threads} threads {setting}".strip()
        if plan["seconds_range"]:  # it has none for a space whose size it cannot bound
            self.planned.append(Planned(name, seconds, *(turns * t for t in plan["seconds_range"])))
        return run

    def blocks_7x2(self) -> Run:
        return self.yardstick("blocks", "board", "2", "7")


def figure(run: Run, pattern: str) -> float:
    found = re.search(pattern, run.output)
    if not found:
        raise SystemExit(f"the yardstick's output lacks {pattern!r}")
    return float(found[1])


def against(name: str, run: Run, yardstick: Run) -> str:
    return (
        f"{name}: {run.seconds:.2f} s and {run.peak_bytes / 1e9:.2f} GB; "
        f"{yardstick.seconds / run.seconds:.2f} times as fast as blocks ({yardstick.seconds:.2f} s)"
    )


def beside(name: str, run: Run, plain: Run) -> str:
    return (
        f"{name}: {run.seconds:.2f} s and {run.peak_bytes / 2**30:.2f} GiB a rank; "
        f"{run.seconds / plain.seconds:.2f} times the plain run's time ({plain.seconds:.2f} s)"
    )


def bandwidth(bench: Bench) -> str:
    """The least traffic is to read a block and one neighbour, and write the block, an update."""
    run = bench.explore("7x2")
    updates = figure(bench.blocks_7x2(), r"([\d.]+) updates") * run.result["states"] / BLOCK_STATES
    used = 3 * BLOCK_BYTES * updates / run.seconds
    limit = float(bench.yardstick("stream").output)
    return f"7x2 moves {used / 1e9:.1f} GB/s at least; {used / limit:.0%} of {limit / 1e9:.1f} GB/s"


def scaling(bench: Bench, arguments: str) -> str:
    threads = bench.explore(arguments).seconds
    one = bench.explore(arguments, threads=1).seconds
    ranks = bench.explore(arguments, ranks=2, threads=1).seconds
    nodes = bench.explore(arguments, ranks=2, threads=1, setting=NO_SHARING).seconds
    return (
        f"{arguments}: two threads take {threads:.2f} s, {one / threads:.2f} times as fast as one; "
        f"two ranks take {ranks / threads:.2f} times their time, and {nodes / threads:.2f} without "
        "shared memory"
    )


def traffic(bench: Bench) -> str:
    result = bench.explore("7x2", ranks=8, threads=1, setting=NO_SHARING).result
    share = 8 * max(result["states_per_rank"]) / result["states"]
    sent = result["bytes_sent"] / result["states"]
    return f"7x2 on 8 nodes: {sent:.3f} bytes sent a state; largest share {share:.3f} of the mean"


def growth(bench: Bench) -> str:
    """By the search's own clock, since starting a process is much of the smaller run."""
    small, large = (bench.explore(board).result for board in ("6x2", "7x2"))
    ratio = (large["seconds"] / large["states"]) / (small["seconds"] / small["states"])
    return f"a state of 7x2 takes {ratio:.2f} times the time of a state of 6x2"


def pancakes(bench: Bench) -> str:
    return "\n".join(
        against(
            f"pancake:{n}", bench.explore(f"pancake:{n}"), bench.yardstick("blocks", "pancake", n)
        )
        for n in ("12", "13")
    )


def groups(bench: Bench) -> str:
    """Mostly the coset layout, against the rate of `blocks` on 12 pancakes."""
    rate = math.factorial(12) / bench.yardstick("blocks", "pancake", "12").seconds
    top_rows = "--start 1,2,3,4,5,6,7,8,0,0,0,0,0,0,0,0"
    names = ["signed-reversals:9", "dino", "pyraminx", "burnt-pancake:10", "lrx:13"]
    names += [f"loopover:4x4 {top_rows}", f"4x4 {top_rows}"]
    runs = {name: bench.explore(name) for name in names}
    return "\n".join(
        f"{name}: {run.seconds:.2f} s and {run.peak_bytes / 1e9:.2f} GB; "
        f"{run.rate / rate:.2f} times the states a second of blocks"
        for name, run in runs.items()
    )


def kinds(bench: Bench) -> str:
    yardstick = bench.yardstick("blocks", "pancake", "12").seconds
    runs = {
        name: bench.explore(name) for name in ("sl-fund-roots:3,11", "peg-solitaire", "hanoi:4,14")
    }
    return "\n".join(
        f"{name}: {run.seconds:.2f} s and {run.peak_bytes / 1e9:.2f} GB; "
        f"{run.seconds / yardstick:.1f} times the time of blocks on 12 pancakes"
        for name, run in runs.items()
    )


def sparse(bench: Bench, arguments: str) -> str:
    run = bench.explore(arguments)
    hashset = bench.yardstick("hashset", "22")
    rate = figure(hashset, r"# (\d+) states") / hashset.seconds
    return (
        f"{arguments}: {run.seconds:.2f} s and {run.peak_bytes / 2**30:.2f} GiB; "
        f"{run.rate / 1e6:.1f} M states/s, {run.rate / rate:.1f} times hashset's {rate / 1e6:.2f}"
    )


def cube(bench: Bench, depth: int, options: str = "") -> str:
    """The layers are those of Rokicki, Kociemba, Davidson and Dethridge (cube20.org)."""
    layers = [1, 18, 243, 3240, 43239, 574908, 7618438, 100803036, 1332343288, 17596479795]
    arguments = f"cube-333-htm --max-depth {depth} {options}".strip()
    if bench.explore(arguments).result["layer_sizes"] != layers[: depth + 1]:
        raise SystemExit(f"{arguments} does not give the published layers")
    return sparse(bench, arguments)


def symmetry(bench: Bench, arguments: str) -> str:
    run, plain = bench.explore(arguments), bench.explore(f"{arguments} --symmetry off")
    return (
        f"{beside(arguments, run, plain)}, and {run.peak_bytes / plain.peak_bytes:.2f} times its "
        f"memory ({plain.peak_bytes / 2**30:.2f} GiB), with {run.result['symmetries']} symmetries"
    )


def deep(bench: Bench) -> str:
    """One move with cycles of 3, 7, 11, 19 and 23 places: a directed ring of 100,947 states."""
    ends = [0, 3, 10, 21, 40, 63]
    cycles = [range(first + 1, last + 1) for first, last in itertools.pairwise(ends)]
    move = "".join(f"({','.join(map(str, cycle))})" for cycle in cycles)
    part, whole = (
        bench.explore(f"[{move}] --engine sparse --max-depth {d}") for d in (10_000, 100_000)
    )
    ratio = whole.seconds / part.seconds
    return f"100,000 directed layers: {whole.seconds:.2f} s, {ratio:.1f} times 10,000"


def plans(bench: Bench) -> str:
    """Of the searches that the cases before it have run, or else of one."""
    if not bench.planned:
        bench.explore("7x2")
    held = sum(planned.holds for planned in bench.planned)
    widest = max(planned.most / planned.least for planned in bench.planned)
    return "\n".join(map(str, bench.planned)) + (
        f"\nplan's range holds {held} of {len(bench.planned)} searches, "
        f"and is a factor of at most {widest:.1f}"
    )


def variant(arguments: str, setting: str = "") -> Callable[[Bench], str]:
    name = f"{arguments} {setting}".strip()
    return lambda b: beside(name, b.explore(arguments, setting=setting), b.explore("7x2"))


CASES: dict[str, Callable[[Bench], str]] = {
    "dense": lambda b: against("7x2", b.explore("7x2"), b.blocks_7x2()),
    "bandwidth": bandwidth,
    "scaling": lambda b: scaling(b, "7x2"),
    "pancake-scaling": lambda b: scaling(b, "pancake:13"),
    "traffic": traffic,
    "growth": growth,
    "pancakes": pancakes,
    "groups": groups,
    "kinds": kinds,
    "multi-tile": variant("7x2 --metric mtm"),
    "statistics": variant("7x2 --statistics"),
    "avx2": variant("7x2", "ANTIPODE_VECTOR=AVX2"),
    "spill": lambda b: against(
        "7x2 in 2 GiB", b.explore("7x2 --memory 2G --scratch DIR"), b.blocks_7x2()
    ),
    "distances": lambda b: against(
        "4x3 --save distances",
        b.explore("4x3 --save distances"),
        b.yardstick("blocks", "board", "3", "4"),
    ),
    "sparse": lambda b: sparse(b, "4x4 --max-depth 30 --memory 6G"),
    "sparse-spill": lambda b: sparse(b, "4x4 --max-depth 30 --memory 1G --scratch DIR"),
    "cube": lambda b: cube(b, 7, "--symmetry off"),
    "cube-symmetry": lambda b: cube(b, 9, "--memory 8G"),
    "binary": lambda b: sparse(b, f"lrx:32 --start {'0' * 16}{'1' * 16}"),
    "symmetry": lambda b: symmetry(b, "5x5 --max-depth 25 --memory 7G"),
    "deep": deep,
    "plan": plans,
}


def run_cases(
    description: str,
    make_bench: Callable[[Path, Path, int], B],
    cases: dict[str, Callable[[B], str]],
    only_if_named: set[str],
) -> None:
    """Runs the cases that the command line names, or the usual ones, and prints their reports."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of: {', '.join(cases)}")
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build" / "antipode")
    parser.add_argument("--scratch", type=Path, help="a directory on a real disk")
    parser.add_argument("--repeats", type=int, default=1, help="keep the best of this many runs")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(cases):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        bench = make_bench(options.program.resolve(), Path(folder), options.repeats)
        for case in options.cases or [case for case in cases if case not in only_if_named]:
            print(cases[case](bench), flush=True)


if __name__ == "__main__":
    has_avx2 = os.uname().machine == "x86_64"
    run_cases(__doc__, Bench, CASES, only_if_named=set() if has_avx2 else {"avx2"})
