"""docs/results.md says what docs/results/growth.csv holds, and the script makes that file."""

import csv
import itertools
import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("ANTIPODE_PROGRAM", str(ROOT / "build" / "antipode"))
PAGE = (ROOT / "docs" / "results.md").read_text()
LINES = (ROOT / "docs" / "results" / "growth.csv").read_text().splitlines()
ROWS = list(csv.DictReader(LINES))
SIZES = {row["puzzle"]: list(map(int, row["layer_sizes"].split())) for row in ROWS}


def table(heading: str) -> list[list[str]]:
    section = PAGE.split(f"### {heading}")[1].split("\n#")[0]
    lines = re.findall(r"^\| (`.*) \|$", section.replace("| |", "|  |"), re.MULTILINE)
    assert lines
    return [[cell.strip(" `") for cell in line.split("|")] for line in lines]


def value(formula: str, n: int) -> int:
    python = {"⌊": "floor(", "⌋": ")", "²": "**2", "\N{MINUS SIGN}": "-", "mod": "%"}
    for sign, spelling in python.items():
        formula = formula.replace(sign, spelling)
    return int(eval(re.sub(r"(\d)([n(])", r"\1*\2", formula), {"floor": math.floor, "n": n}))


def test_the_rows_are_counted_and_confirmed() -> None:
    large = sum(sum(sizes) >= 10**6 for sizes in SIZES.values())
    assert f"has {len(ROWS)} lists of layer sizes, {large} of them" in PAGE
    in_part = {r["puzzle"].split()[0] for r in ROWS if " in all " not in r["confirmed_by"]}
    in_part = {re.sub(r"^(sl-.*):3,(1[1-9]|2\d)$", r"\1", puzzle) for puzzle in in_part}
    exceptions = PAGE.split("Every layer was found twice")[1].split(".")[0]
    assert in_part == set(re.findall(r"[`[](\S+)[`\]]", exceptions))


def test_the_tables_are_those_of_the_file() -> None:
    for family, _, *cells, _ in table("Families"):
        for n, cell in enumerate(cells, 10):
            sizes = SIZES.get(family.replace(":n", f":{n}"))
            form = {1: "{}", 2: "{} A"}.get(sizes and math.factorial(n) / sum(sizes), "({})")
            assert cell == (form.format(len(sizes) - 1) if sizes else ""), family
    for puzzle, *cells in table("Other puzzles"):
        sizes = SIZES[puzzle]
        assert cells == [f"{sum(sizes):,}", str(len(sizes) - 1), f"{sizes[-1]:,}"]
    for modulus, states, *diameters in table("Matrix groups"):
        for family, diameter in zip(("sl-fund-roots", "sl-root-weyl"), diameters, strict=True):
            sizes = SIZES[f"{family}:3,{modulus}"]
            assert (states, diameter) == (f"{sum(sizes):,}", str(len(sizes) - 1))
    for puzzle, depth, states in table("Large boards"):
        assert states == f"{SIZES[puzzle][int(depth)]:,}"
    for puzzle, *cells in table("5x3"):
        sizes = SIZES[puzzle]
        assert sum(sizes) == math.factorial(15) // 2
        mean = sum(depth * size for depth, size in enumerate(sizes)) / sum(sizes)
        assert cells == [str(len(sizes) - 1), str(sizes[-1]), f"{mean:.4f}"]


def test_the_six_searches_of_5x3_check_one_another() -> None:
    published = (ROOT / "data" / "published_layers.txt").read_text()
    corner = list(map(int, published.split("\n5x3 = ")[1].splitlines()[0].split()))
    by_cell = [
        SIZES.get(f"5x3 blank {min(row, 4 - row)},{min(column, 6 - column)}", corner)
        for row, column in itertools.product(range(1, 4), range(1, 6))
    ]
    assert by_cell.count(corner) == 4
    assert {(len(sizes) - 1, sizes[-1]) for sizes in by_cell} == {(84, 1)}
    # The width is odd, so in reading order the cells alternate in colour.
    black, white = (list(map(sum, zip(*by_cell[first::2], strict=True))) for first in (0, 1))
    assert black[1::2] == white[1::2]
    total = sum(depth * size for sizes in by_cell for depth, size in enumerate(sizes))
    assert f"is {total / len(by_cell) / (sum(corner) - 1):.4f}." in PAGE


def test_the_conjectures_fit(tmp_path: Path) -> None:
    expected = {}
    for family, *_, conjecture in table("Families"):
        formula, _, first = conjecture.partition(", from n = ")
        for n in range(int(first or 4), 15) if formula else ():
            expected[family.replace(":n", f":{n}")] = n, value(formula, n)
    found = {puzzle: len(sizes) - 1 for puzzle, sizes in SIZES.items()}
    small = [puzzle for puzzle, (n, _) in expected.items() if puzzle not in found and n <= 10]
    options = ["--engine", "dense", "--threads", "1", "--json"]
    printed = subprocess.check_output([PROGRAM, "explore", *small, *options], cwd=tmp_path)
    found |= {r["puzzle"]: r["eccentricity"] for r in map(json.loads, printed.splitlines())}
    assert len(expected.keys() & found.keys()) >= 80
    for puzzle in expected.keys() & found.keys():
        assert found[puzzle] == expected[puzzle][1], puzzle


def test_the_remarks_on_families_hold() -> None:
    stirling = [1]
    for n in range(2, 13):
        stirling = [a + (n - 1) * b for a, b in zip([*stirling, 0], [0, *stirling], strict=True)]
        assert n < 7 or SIZES[f"down-cycles:{n}"] == stirling
    for n in (10, 12):
        assert SIZES[f"cubic-pancake:{n},6"] == SIZES[f"cubic-pancake:{n},1"]
    for n in range(9, 14):
        within = list(itertools.accumulate(SIZES[f"prefix-cycles:{n}"]))
        assert within == [math.perm(n, depth) for depth in range(n)]
    for n in range(4, 8):
        assert len(SIZES[f"{n}x2 blanks 1,1 1,2"]) - 1 == 2 * n**2 - 6


@pytest.mark.skipif(sys.version_info < (3, 11), reason="the script needs tomllib")
def test_the_script_makes_the_same_rows(tmp_path: Path) -> None:
    only = "^(4x2 torus|4x3 blanks|larx:8)"  # the second is confirmed by the other layout
    again = tmp_path / "again.csv"
    script = [sys.executable, ROOT / "scripts" / "make-growth.py", "--program", PROGRAM]
    files = ["-o", again, "--scratch", tmp_path]
    subprocess.run([*script, "--only", only, *files, "--", "--threads", "1"], check=True)
    kept = [line for line in LINES[1:] if re.search(only, line.lstrip('"'))]
    assert len(kept) == 3
    assert again.read_text().splitlines() == [LINES[0], *kept]
