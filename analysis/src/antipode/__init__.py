"""Load, compare and plot the results of antipode's searches.

The names below are the whole public interface; docs/analysis.md describes them.
"""

from ._compare import Comparison, compare
from ._figures import FIGURES, figure, save_figure
from ._file import ResultError
from ._graph import Graph
from ._report import report
from ._result import Result, Samples, load

__all__ = [
    "FIGURES",
    "Comparison",
    "Graph",
    "Result",
    "ResultError",
    "Samples",
    "compare",
    "figure",
    "load",
    "report",
    "save_figure",
]
