"""Gathers what the templates of a report show. The page has no scripts, and loads nothing."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from .._analysis.compare import compare, same_puzzle
from .._analysis.conjecture import conjecture
from .._analysis.families import Family, find_families
from .._render.html import render
from .._render.text import counted
from .._result import Result, key_figures
from .._store.definition import Permutation, changes_tokens, cycles, generators, rules_of
from .figures import PLOTS, TRENDS, figure, figures_for, image_bytes, result_list, trends_for
from .parameter import Against, Parameter, parameter_of
from .plots import distinct_labels

# Okabe and Ito's colours, made light enough to write on.
_TOKEN_COLOURS = ("#f0e442", "#56b4e9", "#e69f00", "#4dc9a6", "#e2a3c6", "#f2f2f2", "#e8834a")


def _image(name: str, results: Sequence[Result], against: Parameter | None = None) -> str:
    """The figure as SVG, in base 64."""
    return b64encode(image_bytes(figure(name, results, against=against), "svg")).decode()


def _images(names: Sequence[str], results: Sequence[Result]) -> dict[str, str]:
    """By caption."""
    return {PLOTS[name].caption: _image(name, results) for name in names}


def _token_colours(puzzle: Mapping[str, Any]) -> dict[int, str]:
    """If tokens repeat, a colour for each kind."""
    kinds = sorted(set(puzzle["starts"][0]) - ({0} if any(puzzle["blanks"]) else set()))
    if puzzle["distinct_tokens"] or puzzle["kind"] == "custom" or changes_tokens(puzzle):
        return {}
    if len(kinds) <= len(_TOKEN_COLOURS):
        return dict(zip(kinds, _TOKEN_COLOURS, strict=False))
    return {
        kind: f"hsl({360 * index / len(kinds):.0f} 70% {85 if index % 2 else 68}%)"
        for index, kind in enumerate(kinds)
    }


def _in_cycles(permutation: Permutation, first_point: int) -> str:
    listed = (", ".join(str(p + first_point) for p in cycle) for cycle in cycles(permutation))
    return f"({')('.join(listed)})"


def _section(name: str, result: Result) -> dict[str, Any]:
    puzzle = result.puzzle
    rules = rules_of(puzzle)
    first_point = rules.get("first_point", 1)
    return {
        "name": name,
        "result": result,
        "rules": rules,
        "first_point": first_point,
        "generators": [
            (move, _in_cycles(p, first_point)) for move, p in generators(puzzle).items()
        ],
        "colours": _token_colours(puzzle),
        "key_figures": key_figures(result),
        "images": _images(figures_for([result]), [result]),
    }


def _overview(
    names: Sequence[str],
    results: Sequence[Result],
    families: Sequence[Family],
    parameter: Parameter | None,
) -> dict[str, Any]:
    pairs = combinations(zip(names, results, strict=True), 2)
    overlaid = figures_for(results)
    members = [member for family in families for member in family.members.values()]
    has_outsiders = members and "diameter" not in overlaid
    trends = trends_for(results) if parameter else []
    return {
        "parameter": parameter,
        "trends": {TRENDS[name].caption: _image(name, results, parameter) for name in trends},
        # Two runs of one puzzle are most likely meant to confirm each other.
        "comparisons": [(a, b, compare(x, y)) for (a, x), (b, y) in pairs if same_puzzle(x, y)],
        "families": [(f, [f"n = {n}" for n in f.members], conjecture(f)) for f in families],
        "images": _images(overlaid, results),
        "family_images": _images(["diameter"], members) if has_outsiders else {},
    }


def report(
    results: Result | Sequence[Result], title: str | None = None, *, against: Against | None = None
) -> str:
    """The text of the page. By default its title is the name of the puzzle or the family.

    With `against`, as for figure(), it also has the figures against that parameter.
    """
    chosen = result_list(results)
    parameter = None if against is None else parameter_of(against, chosen)
    names = distinct_labels(chosen)
    sections = list(map(_section, names, chosen))
    if len(chosen) == 1 and not parameter:
        return render("report.html", title=title or names[0], sections=sections, overview=None)
    families = find_families(chosen)
    whole = [family.name for family in families if len(family.members) == len(chosen)]
    title = title or next(iter(whole), counted(len(chosen), "search", "searches"))
    overview = _overview(names, chosen, families, parameter)
    return render("report.html", title=title, sections=sections, overview=overview)
