#!/usr/bin/env python3
"""Writes the reference pages of options and of JSON, and Python's typed keywords.

The options come from their tables in C++, and the JSON keys from runs of the program. Run this with
build/venv/bin/python, 3.11 or later, once `./run test` has built the extension. With --check it
writes nothing, and fails if a file is out of date.
"""

import argparse
import inspect
import json
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import tomllib

import antipode
from antipode import _core

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = os.environ.get("ANTIPODE_PROGRAM", ROOT / "build" / "antipode")
MEANINGS = ROOT / "scripts" / "json-keys.toml"
KEYWORDS = ROOT / "analysis" / "src" / "antipode" / "_options.py"
MARK = "# What follows is written by scripts/make-reference.py.\n"
LINE_LENGTH = 100

Command = dict[str, Any]


def cell(text: str) -> str:
    return text.replace("|", "\\|")


def options_section(command: Command, earlier: list[Command]) -> str:
    """A command that extends an earlier one lists only what it adds."""
    options = command["options"]
    lines = [f"## {command['name']}", "", f"{command['summary']}."]
    for other in earlier:
        if len(other["options"]) > 3 and all(option in options for option in other["options"]):
            options = [option for option in options if option not in other["options"]]
            lines[-1] += f" It takes the options of `{other['name']}`, and these."
    lines += ["", "| Option | Meaning |", "|---|---|"]
    for option in options:
        names = option["names"].replace(",", ", ")
        usage = f"{names} {option['value']}".strip() if names.startswith("-") else names
        lines.append(f"| `{cell(usage)}` | {cell(option['help'])} |")
    return "\n".join(lines) + "\n"


def options_page(commands: list[Command]) -> str:
    head = (
        "# Commands and options\n\n"
        "`antipode COMMAND --help` prints the same, with examples. In [Python](python.md) an\n"
        "option is a keyword: `--max-depth 5` is `max_depth=5`. Sizes are written `512M`, `2G` or\n"
        "`1.5TiB`, in powers of 1024. `scripts/make-reference.py` writes this page.\n"
    )
    return "\n".join([head, *(options_section(c, commands[:i]) for i, c in enumerate(commands))])


def printed_keys(section: dict[str, Any], folder: str) -> set[str]:
    keys: set[str] = set()
    for example in section["examples"]:
        words = [PROGRAM, *shlex.split(example), "--json"]
        for line in subprocess.run(words, cwd=folder, capture_output=True).stdout.splitlines():
            answer = json.loads(line)
            keys |= answer[section["within"]].keys() if "within" in section else answer.keys()
    return keys


def json_section(title: str, section: dict[str, Any], folder: str) -> str:
    explained = {key for keys in section["keys"] for key in keys.split()}
    if different := explained ^ printed_keys(section, folder):
        raise SystemExit(f"{MEANINGS} and {title} differ in {', '.join(sorted(different))}")
    lines = [f"## {title}", "", *([section["about"], ""] if "about" in section else [])]
    lines += ["| Key | Value |", "|---|---|"]
    for keys, meaning in section["keys"].items():
        lines.append(f"| `{'`, `'.join(keys.split())}` | {meaning} |")
    return "\n".join(lines) + "\n"


def json_page() -> str:
    head = (
        "# JSON\n\n"
        "`--json` prints one object a line, for each puzzle or position. What is not known\n"
        "is null. A position is a list of rows, with one row if the puzzle is no rectangle.\n"
        "`scripts/make-reference.py` writes this page.\n"
    )
    sections = tomllib.loads(MEANINGS.read_text())
    with tempfile.TemporaryDirectory() as folder:
        return "\n".join([head, *(json_section(*each, folder) for each in sections.items())])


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
    files = {
        ROOT / "docs" / "options.md": options_page(commands),
        ROOT / "docs" / "json.md": json_page(),
        KEYWORDS: keywords,
    }
    for path, text in files.items():
        if not only_check:
            path.write_text(text)
        elif path.read_text() != text:
            raise SystemExit(f"{path} is out of date. Run scripts/make-reference.py")


if __name__ == "__main__":
    main()
