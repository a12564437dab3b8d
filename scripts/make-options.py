#!/usr/bin/env python3
"""Writes the reference page and Python's typed keywords from the tables of options in C++.

Run it with build/venv/bin/python once `./run test` has built the extension. With --check it writes
nothing, and fails if a file is out of date.
"""

import argparse
import inspect
import json
import re
from pathlib import Path
from typing import Any

import antipode
from antipode import _core

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "options.md"
KEYWORDS = ROOT / "analysis" / "src" / "antipode" / "_options.py"
MARK = "# What follows is written by scripts/make-options.py.\n"
LINE_LENGTH = 100

Command = dict[str, Any]


def cell(text: str) -> str:
    return text.replace("|", "\\|")


def page_section(command: Command, explore: Command) -> str:
    options = command["options"]
    lines = [f"## {command['name']}", "", f"{command['summary']}."]
    if command is not explore and all(option in options for option in explore["options"]):
        options = [option for option in options if option not in explore["options"]]
        lines[-1] += " It takes the options of `explore`, and these."
    lines += ["", "| Option | Meaning |", "|---|---|"]
    for option in options:
        names = option["names"].replace(",", ", ")
        usage = f"{names} {option['value']}".strip() if names.startswith("-") else names
        lines.append(f"| `{cell(usage)}` | {cell(option['help'])} |")
    return "\n".join(lines) + "\n"


def page(commands: list[Command]) -> str:
    head = (
        "# Commands and options\n\n"
        "`antipode COMMAND --help` prints the same, with examples. In [Python](python.md) an\n"
        "option is a keyword: `--max-depth 5` is `max_depth=5`. Sizes are written `512M`, `2G` or\n"
        "`1.5TiB`, in powers of 1024. `scripts/make-options.py` writes this page.\n"
    )
    return "\n".join([head, *(page_section(command, commands[0]) for command in commands)])


def keyword_line(name: str, kind: str) -> str:
    """As ruff formats it. Every keyword but a flag may be None, which leaves it out."""
    if kind == "bool":
        return f"    {name}: bool"
    if len(line := f"    {name}: {kind} | None") <= LINE_LENGTH:
        return line
    choices = "".join(f"            {choice},\n" for choice in re.findall(r'"[^"]*"', kind))
    return f"    {name}: (\n        Literal[\n{choices}        ]\n        | None\n    )"


def keyword_class(command: Command) -> str:
    """Empty for a function that takes no further keywords."""
    named = inspect.signature(getattr(antipode, command["name"])).parameters
    if "options" not in named:
        return ""
    kinds = {
        "from_" if option["keyword"] == "from" else option["keyword"]: option["type"]
        for option in command["options"]
        if option["names"].startswith("-") and option["keyword"] not in (*named, "json")
    }
    if "puzzle" in kinds:
        kinds["generators"] = "GeneratorsLike"
    if "closure" in kinds:
        kinds |= {"matrices": "GeneratorsLike", "modulus": "int", "projective": "bool"}
    head = f"\n\nclass {command['name'].capitalize()}Options(TypedDict, total=False):\n"
    return head + "".join(keyword_line(name, kind) + "\n" for name, kind in kinds.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    only_check = parser.parse_args().check
    commands = json.loads(_core.describe())
    by_hand = KEYWORDS.read_text().partition(MARK)[0]
    keywords = by_hand + MARK + "".join(map(keyword_class, commands))
    for path, text in ((PAGE, page(commands)), (KEYWORDS, keywords)):
        if not only_check:
            path.write_text(text)
        elif path.read_text() != text:
            raise SystemExit(f"{path} is out of date. Run scripts/make-options.py")


if __name__ == "__main__":
    main()
