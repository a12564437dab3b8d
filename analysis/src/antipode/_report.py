"""One HTML page about one or more results. It has no scripts, and loads nothing."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib import resources
from itertools import combinations
from typing import Any

from ._compare import compare
from ._figures import KINDS, as_list, available, figure, render
from ._html import Html, facts, join, table, tag
from ._labels import label, labels
from ._result import Result

_MOST_POSITIONS = 48
_ROW_OF_ENTRIES = 24
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_ENDINGS = {"max_depth": "as asked", "out_of_memory": "out of memory"}


def _size(count: float) -> str:
    units = ("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB")
    power = min(max(int(count).bit_length() - 1, 0) // 10, len(units) - 1)
    return f"{count / 1024**power:.4g} {units[power]}"


def _count(count: int | None) -> str:
    return "unknown" if count is None else f"{count:,}"


def _value(value: Any) -> str:
    """Any JSON value. Lists are by distance; counts that can pass 2^53 are strings of digits."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int) or (isinstance(value, str) and value.isascii() and value.isdigit()):
        return f"{int(value):,}"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, Mapping):
        if all(key.isdigit() for key in value):
            return "; ".join(f"{key}: {_value(item)}" for key, item in value.items())
        return _object(value)
    if isinstance(value, list):
        items = join(join([" · " if i else "", _value(item)]) for i, item in enumerate(value))
        lead = "by distance"
        if value and all(str(item).isascii() and str(item).isdigit() for item in value):
            lead = f"{sum(map(int, value)):,} in all; {lead}"
        return tag("details", tag("summary", lead), items)
    return "none" if value is None else str(value)


def _object(values: Mapping[str, Any]) -> Html:
    """A statistic that was left out stands with its reason."""
    reasons = dict(values.get("omitted", {}))
    if values.get("degree_counts_decimal"):
        values = {**values, "degree_counts": values["degree_counts_decimal"]}
        reasons.pop("degree_counts", None)
    return facts(
        (
            key.replace("_", " ").capitalize(),
            tag("span", reasons[key], class_="note") if key in reasons else _value(value),
        )
        for key, value in values.items()
        if key not in ("omitted", "degree_counts_decimal") and (value is not None or key in reasons)
    )


def _figures(names: Sequence[str], results: Sequence[Result]) -> Html:
    def one(name: str) -> Html:
        source = b64encode(render(figure(name, results), "svg")).decode()
        caption = KINDS[name].caption
        image = tag("img", src=Html(f"data:image/svg+xml;base64,{source}"), alt=caption)
        return tag("figure", image, tag("figcaption", caption))

    return tag("div", *map(one, names), class_="figures")


def _position(puzzle: Mapping[str, Any], position: Sequence[int]) -> Html:
    has_blank = puzzle["kind"] in ("board", "graph")
    cells = [
        tag("td", class_="blank") if has_blank and entry == 0 else tag("td", str(entry))
        for entry in position
    ]
    for hole in sorted(puzzle["holes"]):
        cells.insert(hole, tag("td", class_="hole"))
    width = puzzle["columns"] if puzzle["kind"] == "board" else _ROW_OF_ENTRIES
    lines = (tag("tr", *cells[at : at + width]) for at in range(0, len(cells), width))
    return tag("table", *lines, class_="position")


def _positions(title: str, result: Result, positions: Sequence[Sequence[int]], count: int) -> Html:
    shown = positions[:_MOST_POSITIONS]
    if not shown:
        return Html()
    note = tag("p", f"{len(shown)} of {count:,} are shown.", class_="note")
    drawn = tag("div", *(_position(result.puzzle, p) for p in shown), class_="positions")
    return join([tag("h3", title), note if len(shown) < count else "", drawn])


def _headline(result: Result) -> Html:
    deepest = len(result.layer_sizes) - 1
    figures = {"States": _count(result.states)}
    if result.complete:
        figures |= {"Eccentricity": str(deepest), "Antipodes": _count(int(result.layer_sizes[-1]))}
        figures["Mean distance"] = f"{result.mean_distance:.4f}"
    else:
        figures[f"Incomplete: stopped {_ENDINGS.get(result.ending, '')}"] = f"at depth {deepest}"
        figures["Reachable states"] = _count(result.space_size)
    if result.diameter is not None:
        figures["Diameter"] = str(result.diameter)
    pairs = (tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items())
    return tag("dl", *pairs, class_="headline")


def _layer_table(result: Result) -> Html:
    dead_ends = dict(
        zip(result.arcs.get("depths", ()), result.arcs.get("dead_ends", ()), strict=False)
    )
    heads = ["Distance", "States", "Seconds", *(["Dead ends"] if dead_ends else [])]
    lines = (
        [
            str(depth),
            _count(size),
            f"{result.costs['seconds'][depth]:.3f}",
            *([_count(dead_ends.get(depth))] if dead_ends else []),
        ]
        for depth, size in enumerate(result.layer_sizes.tolist())
    )
    return tag("details", tag("summary", "Every layer in numbers"), table(heads, lines))


def _provenance(result: Result) -> Html:
    run = result.run
    total = {name: float(values.sum()) for name, values in result.costs.items()}
    listed = {
        "File": result.path.name,
        "Command": tag("code", run["command"]),
        "Started": run["started"],
        "Time": f"{run['seconds']:.3f} s: computing {total['compute_seconds']:.3f}, exchanging "
        f"{total['exchange_seconds']:.3f}, waiting {total['wait_seconds']:.3f}, "
        f"I/O {total['io_seconds']:.3f}",
        "Engine": f"{run['engine']}: {run['engine_reason']}",
        "Ranks, and threads in each": f"{run['ranks']}, {run['threads']}",
        "Peak memory of a rank": _size(run["peak_resident_bytes"]),
        "Bytes sent, read, written": ", ".join(
            _size(total[f"bytes_{way}"]) for way in ("sent", "read", "written")
        ),
        "Resumed from depth": str(run.get("resumed_from_depth", "")),
        "Machine": f"{run['host']}, {run['processor']}, {run['vector_target']}",
        "Program": f"antipode {run['version']}, {run['compiler']}, {run['mpi']}",
        "The run's own checks": join(
            tag("div", f"{'Passed' if ok else 'FAILED'}: {name}; {detail}")
            for name, ok, detail in result.checks
        ),
        "Definition": tag("pre", result.puzzle["definition"]),
    }
    return facts((name, value) for name, value in listed.items() if value)


def _section(result: Result) -> Html:
    starts = result.puzzle["starts"]
    parts = [_headline(result), _figures(available([result]), [result]), _layer_table(result)]
    parts.append(_positions("Start" if len(starts) == 1 else "Starts", result, starts, len(starts)))
    if result.complete:
        title = f"Antipodes, at distance {result.eccentricity}"
        count = int(result.layer_sizes[-1])
        parts.append(_positions(title, result, result.antipodes.tolist(), count))
    parts.append(tag("h3", "Statistics"))
    if result.statistics is not None:
        parts.append(_object(result.statistics))
    else:
        advice = "Run 'antipode explore' with --statistics for dead ends, edges, girth and more."
        parts.append(tag("p", advice, class_="note"))
    if result.all_starts is not None:
        pairs = dict(result.all_starts)
        pairs |= pairs.pop("all_starts", {})
        parts += [tag("h3", "Between all pairs of states"), _object(pairs)]
    return join([*parts, tag("h3", "Provenance"), _provenance(result)])


def _agreements(results: Sequence[Result]) -> Html:
    """Runs that go by one name are most likely meant to confirm each other."""
    lines = []
    for (a, first), (b, second) in combinations(zip(labels(results), results, strict=True), 2):
        if label(first) == label(second):
            found = compare(first, second)
            verdict = (
                f"agree in all {found.layers} layers that both have"
                if found.agree
                else f"differ at depth {found.first_difference}"
            )
            lines.append(tag("p", f"{a} and {b} {verdict}."))
    return join(lines)


def _overview(results: Sequence[Result]) -> Html:
    lines = (
        [
            tag("a", name, href=f"#result-{index}"),
            _count(r.states),
            str(r.eccentricity) if r.complete else f"at least {len(r.layer_sizes) - 1}",
            "" if r.diameter is None else str(r.diameter),
            f"{r.mean_distance:.4f}" if r.complete else "",
            f"{r.run['seconds']:.2f}",
        ]
        for index, (name, r) in enumerate(zip(labels(results), results, strict=True))
    )
    heads = ("Puzzle", "States", "Eccentricity", "Diameter", "Mean distance", "Seconds")
    side_by_side = _figures(available(results), results)
    return join(
        [table(heads, lines), _agreements(results), tag("h3", "Side by side"), side_by_side]
    )


def report(results: Result | Sequence[Result]) -> str:
    """The text of the page."""
    chosen = as_list(results)
    names = labels(chosen)
    if len(chosen) == 1:
        title, body = names[0], [_section(chosen[0])]
    else:
        title, body = f"{len(chosen)} searches", [_overview(chosen)]
        for index, (name, result) in enumerate(zip(names, chosen, strict=True)):
            body += [tag("h2", name, id=f"result-{index}"), _section(result)]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title}: antipode report"),
        tag("style", Html(resources.files("antipode").joinpath("report.css").read_text("utf-8"))),
    )
    return (
        f"<!DOCTYPE html>\n{tag('html', head, tag('body', tag('h1', title), *body), lang='en')}\n"
    )
