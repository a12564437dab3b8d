"""Search whole state spaces and Cayley graphs, solve positions, and take the results to a paper.

The names below are the whole public interface. docs/python.md describes them.
"""

from pkgutil import extend_path

from ._analysis.compare import Comparison, compare
from ._analysis.conjecture import Conjecture, conjecture
from ._analysis.families import Family, find_families
from ._answers import Answer, Device, Plan, Position, Solution, Solvability, Status, Verification
from ._call import SearchError
from ._commands import (
    apply,
    check,
    devices,
    explore,
    export,
    families,
    plan,
    scramble,
    show,
    solve,
    status,
    stop,
    verify,
)
from ._report.figures import FIGURES, figure, save_figure
from ._report.page import report
from ._result import Result, load
from ._store.file import ResultError
from ._store.graph import Graph
from ._store.samples import Samples
from ._table import Table

# In a checkout, the extension is in the build directory and not beside these files.
__path__ = extend_path(__path__, __name__)

__all__ = [
    "FIGURES",
    "Answer",
    "Comparison",
    "Conjecture",
    "Device",
    "Family",
    "Graph",
    "Plan",
    "Position",
    "Result",
    "ResultError",
    "Samples",
    "SearchError",
    "Solution",
    "Solvability",
    "Status",
    "Table",
    "Verification",
    "apply",
    "check",
    "compare",
    "conjecture",
    "devices",
    "explore",
    "export",
    "families",
    "figure",
    "find_families",
    "load",
    "plan",
    "report",
    "save_figure",
    "scramble",
    "show",
    "solve",
    "status",
    "stop",
    "verify",
]
