"""What results are called in a figure or a page, and which of them form a family."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from ._result import Result


def printable(text: str) -> str:
    """Without the characters that XML forbids or that reorder the text around them."""
    hidden = ("Cc", "Cf", "Cs", "Cn")
    return "".join(
        "\ufffd" if c not in "\n\t\u200c\u200d" and unicodedata.category(c) in hidden else c
        for c in text
    )


def label(result: Result) -> str:
    return printable(result.name) + (" (multi-tile)" if result.puzzle["metric"] == "mtm" else "")


def labels(results: Sequence[Result]) -> list[str]:
    """One for each result. Those that would be alike get their file's name too."""
    uses = Counter(map(label, results))
    return [
        label(r) if uses[label(r)] == 1 else f"{label(r)}, {printable(r.path.name)}"
        for r in results
    ]


def _memberships(result: Result) -> list[tuple[str, int]]:
    if member := re.fullmatch(r"(.+):([0-9]{1,9})", result.name):
        return [(f"{printable(member[1])}:n", int(member[2]))]
    columns, rows = result.puzzle["columns"], result.puzzle["rows"]
    if result.name != f"{columns}x{rows}":
        return []
    metric = label(result).removeprefix(result.name)
    square = [(f"nxn{metric}", rows)] if columns == rows else []
    return [(f"nx{rows}{metric}", columns), (f"{columns}xn{metric}", rows), *square]


def families(results: Sequence[Result]) -> dict[str, dict[int, Result]]:
    """The complete results of each family that has two or more, by rising n: lrx:n, nx2, ..."""
    found: dict[str, dict[int, Result]] = defaultdict(dict)
    for result in results:
        for family, n in _memberships(result) if result.complete else ():
            found[family].setdefault(n, result)
    return {
        name: dict(sorted(members.items())) for name, members in found.items() if len(members) > 1
    }
