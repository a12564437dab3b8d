"""Sorts results into families, by what their puzzles are and whatever they are called.

Boards form a family if they differ only in one side, or are all square. Matrix groups do if they
differ only in the modulus.

A permutation puzzle is a smaller member of another's family if the other shrinks to it: deleting
places from the larger one's generators gives just the smaller one's, and likewise for the start.
Deleting a place from the reversal of five gives the reversal of four, for example. Where several
puzzles would do, the one that shares most cycle types wins, which keeps LRX apart from TopSpin.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import inf
from typing import Any

from .._render.text import label
from .._result import Result
from .._store.definition import Permutation, cycles, generators, rules_of

_MOST_PATTERNS = 2000  # a generator that can shrink in more ways follows no rule


@dataclass(frozen=True, eq=False)
class Family:
    """Complete results for two or more sizes of one puzzle."""

    name: str
    members: Mapping[int, Result]
    """By rising n."""

    @property
    def has_diameters(self) -> bool:
        return all(result.diameter is not None for result in self.members.values())

    @property
    def greatest_distances(self) -> dict[int, int]:
        """By n: the diameters if all are known, and otherwise the eccentricities of the starts."""
        exact = self.has_diameters
        return {
            n: (result.diameter or 0) if exact else len(result.layer_sizes) - 1
            for n, result in self.members.items()
        }


def _board_families(results: Iterable[Result]) -> Iterator[Family]:
    found: dict[str, dict[int, Result]] = defaultdict(dict)
    for result in results:
        puzzle = result.puzzle
        columns, rows, starts = puzzle["columns"], puzzle["rows"], puzzle["starts"]
        if puzzle["holes"] or len(starts) > 1 or not puzzle["distinct_tokens"]:
            continue
        wrap = rules_of(puzzle).get("wrap")
        row, column = divmod(starts[0].index(0), columns)
        in_corner = row in (0, rows - 1) and column in (0, columns - 1)
        if starts[0].count(0) > 1 or not (wrap or in_corner):
            continue
        kind = " torus" * bool(wrap) + " (multi-tile)" * (puzzle["metric"] == "mtm")
        found[f"nx{rows}{kind}"].setdefault(columns, result)
        found[f"nx{columns}{kind}"].setdefault(rows, result)
        if columns == rows:
            found[f"nxn{kind}"].setdefault(rows, result)
    for name, members in found.items():
        yield Family(name, dict(sorted(members.items())))


def _patterns(generator: Permutation, size: int) -> set[Permutation]:
    """What deleting places, down to `size`, can leave of a generator.

    The last two deletions may be of any place. Earlier ones only shorten a run of images that rise
    or fall by one, since a large enough permutation has every small one in it somewhere.
    """
    found = {generator}
    for length in range(len(generator), size, -1):
        shorter = set()
        for images in found:
            joined = [abs(images[i] - images[i + 1]) == 1 for i in range(length - 1)] + [False]
            for place, gone in enumerate(images):
                starts_run = place == 0 or not joined[place - 1]
                if starts_run and (joined[place] or length - size <= 2):
                    shorter.add(tuple(i - (i > gone) for i in images if i != gone))
        found = shorter if len(shorter) <= _MOST_PATTERNS else set()
    return found


class _Member:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.start: list[int] = result.puzzle["starts"][0]
        self.size = len(self.start)
        self.generators = set(generators(result.puzzle).values())
        self.cycle_types = [tuple(sorted(map(len, cycles(g)))) for g in self.generators]

    def _start_shrinks_to(self, other: "_Member") -> bool:
        distinct = [member.result.puzzle["distinct_tokens"] for member in (self, other)]
        if any(distinct):
            return all(distinct)
        mine, its = (
            [(token, len(list(run))) for token, run in groupby(m.start)] for m in (self, other)
        )
        has_longer_runs = len(mine) == len(its) and all(
            token == same and length >= less
            for (token, length), (same, less) in zip(mine, its, strict=True)
        )
        return has_longer_runs or self.start[: other.size] == other.start

    def shrinks_to(self, other: "_Member") -> bool:
        if not self._start_shrinks_to(other):
            return False
        met: set[Permutation] = set()
        for generator in self.generators:
            left = _patterns(generator, other.size) & other.generators
            if not left:
                return False
            met |= left
        return met == other.generators

    def difference(self, other: "_Member") -> int:
        """How many of the other's generators have a cycle type that none here has."""
        known = set(self.cycle_types)
        return sum(cycle_type not in known for cycle_type in other.cycle_types)

    def is_signed(self) -> bool:
        """Whether places i and n + i are the two sides of one of n things, like burnt pancakes."""
        n, odd = divmod(self.size, 2)
        keeps_pairs = all(abs(g[i] - g[n + i]) == n for g in self.generators for i in range(n))
        turns_one = any(cycles(g) == [[0, n]] for g in self.generators)
        return not odd and keeps_pairs and turns_one


def _chains(members: Sequence[_Member]) -> list[list[_Member]]:
    """From the largest member down. No link is between puzzles less alike than the link before."""
    chains: list[list[_Member]] = []
    for size in sorted({member.size for member in members}, reverse=True):
        waiting = [member for member in members if member.size == size]
        links = [(c[-1].difference(member), c, member) for c in chains for member in waiting]
        for difference, chain, member in sorted(links, key=lambda link: link[0]):
            before = chain[-2].difference(chain[-1]) if len(chain) > 1 else inf
            is_open = member in waiting and chain[-1].size > size and difference <= before
            if is_open and chain[-1].shrinks_to(member):
                chain.append(member)
                waiting.remove(member)
        chains += [[member] for member in waiting]
    return chains


def _with_n(name: str, n: int) -> set[str]:
    """Each way to write "n" for one occurrence of the number, as sl-fund-roots:3,3 has two."""
    found = re.finditer(rf"(?<!\d){n}(?!\d)", name)
    return {f"{name[: at.start()]}n{name[at.end() :]}" for at in found} or {name}


def _name(members: Mapping[int, Result]) -> str:
    """The members' name with "n" for its number, or else the first and the last name."""
    labels = {n: label(result.puzzle) for n, result in members.items()}
    names = set.intersection(*(_with_n(text, n) for n, text in labels.items()))
    return min(names) if names else f"{labels[min(labels)]} to {labels[max(labels)]}"


def _permutation_families(results: Iterable[Result]) -> Iterator[Family]:
    by_definition = {}  # two runs of one puzzle count once
    for member in (_Member(r) for r in results if len(r.puzzle["starts"]) == 1):
        start = () if member.result.puzzle["distinct_tokens"] else tuple(member.start)
        by_definition[frozenset(member.generators), start] = member
    for chain in _chains(list(by_definition.values())):
        sides = 2 if all(member.is_signed() for member in chain) else 1
        members = {member.size // sides: member.result for member in reversed(chain)}
        yield Family(_name(members), members)


def _reduced_generators(rules: Mapping[str, Any], modulus: int) -> set[tuple[int, ...]]:
    """Each entry is taken as the integer nearest to 0 that it stands for, and then reduced."""
    own = rules["modulus"]
    return {
        tuple((entry - own * (2 * entry > own)) % modulus for row in matrix for entry in row)
        for matrix in rules["generators"].values()
    }


def _matrix_families(results: Iterable[Result]) -> Iterator[Family]:
    finite = [
        r for r in results if rules_of(r.puzzle).get("modulus") and len(r.puzzle["starts"]) == 1
    ]
    found: list[dict[int, Result]] = []
    for result in sorted(finite, key=lambda r: -rules_of(r.puzzle)["modulus"]):
        rules = rules_of(result.puzzle)
        modulus = rules["modulus"]
        own = rules.get("projective"), _reduced_generators(rules, modulus)
        for members in found:
            largest = rules_of(members[max(members)].puzzle)
            if own == (largest.get("projective"), _reduced_generators(largest, modulus)):
                members.setdefault(modulus, result)
                break
        else:
            found.append({modulus: result})
    for members in found:
        yield Family(_name(members), dict(sorted(members.items())))


def find_families(results: Iterable[Result]) -> list[Family]:
    """The families of which two or more members were searched to the end."""
    by_kind: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.complete:
            by_kind[result.puzzle["kind"]].append(result)
    found = [
        *_board_families(by_kind["board"]),
        *_permutation_families(by_kind["permutation"]),
        *_matrix_families(by_kind["matrices"]),
    ]
    return [family for family in found if len(family.members) > 1]
