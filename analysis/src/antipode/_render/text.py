"""Names and numbers, worded for a reader."""

import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any


def printable(text: str) -> str:
    """Without the characters that XML forbids or that reorder the text around them."""
    hidden = ("Cc", "Cf", "Cs", "Cn")
    return "".join(
        "\ufffd" if c not in "\n\t\u200c\u200d" and unicodedata.category(c) in hidden else c
        for c in text
    )


def label(puzzle: Mapping[str, Any]) -> str:
    """What a puzzle is called in a figure or a page."""
    return printable(puzzle["name"]) + (" (multi-tile)" if puzzle["metric"] == "mtm" else "")


def with_commas(number: int | str | None) -> str:
    """Counts that can pass 2^53 are stored as strings of digits. Past 100 digits it is rounded."""
    if number is None:
        return "unknown"
    # Decimal, since int refuses to be read or written with thousands of digits.
    exact = Decimal(number if isinstance(number, str) else int(number))
    return f"{exact:,}" if exact.adjusted() < 100 else f"about {exact:.2e}"


def counted(number: int | str, thing: str, things: str = "") -> str:
    text = with_commas(number)
    return f"{text} {thing if text == '1' else things or thing + 's'}"


def tally(counts: Mapping[str, Any], thing: str, measure: str) -> str:
    """As in "4 cells of degree 2, 2 of degree 3"."""
    rising = sorted(counts.items(), key=lambda item: int(item[0]))
    return ", ".join(
        f"{with_commas(number) if index else counted(number, thing)} of {measure} {value}"
        for index, (value, number) in enumerate(rising)
    )


def byte_size(number: float) -> str:
    units = ("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB")
    power = min(max(int(number).bit_length() - 1, 0) // 10, len(units) - 1)
    return f"{number / 1024**power:.4g} {units[power]}"
