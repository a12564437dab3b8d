"""Builds HTML in which a plain `str` is always text: only an Html is taken as markup."""

from collections.abc import Iterable, Sequence
from html import escape

from ._labels import printable


class Html(str):
    __slots__ = ()


def join(parts: Iterable[str]) -> Html:
    return Html("".join(p if isinstance(p, Html) else escape(printable(p)) for p in parts))


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    """An attribute that is a Python keyword has an underscore at its end: class_="x"."""
    listed = "".join(f' {key.rstrip("_")}="{join([value])}"' for key, value in attributes.items())
    if name in ("img", "meta"):
        return Html(f"<{name}{listed}>")
    return Html(f"<{name}{listed}>{join(children)}</{name}>")


def facts(pairs: Iterable[tuple[str, str]]) -> Html:
    """A table of names and values."""
    lines = (tag("tr", tag("th", name, scope="row"), tag("td", value)) for name, value in pairs)
    return tag("table", *lines, class_="facts")


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    head = tag("tr", *(tag("th", name, scope="col") for name in heads))
    lines = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div", tag("table", head, *lines, class_="numbers"), class_="scroll")
