#!/usr/bin/env python3
"""Plays the pages of `solve --html` in Chromium, and checks where the tiles are drawn.

A script is added to each page. It uses the controls as a person would, and reads the board from the
places of the tiles on the screen. The exit code is 77 if there is no Chromium.
"""

import html
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

NO_BROWSER = 77

USER = """<style>.tile { transition: none; }</style><script>
(async () => {
  const press = id => document.getElementById(id).click();
  const wait = ms => new Promise(done => setTimeout(done, ms));
  const look = () => {
    const box = tile => tile.getBoundingClientRect();
    return [...document.querySelectorAll(".tile")]
        .sort((a, b) => box(a).top - box(b).top || box(a).left - box(b).left)
        .map(tile => tile.textContent);
  };
  const made = () => Number(document.getElementById("seek").value);
  const seen = {start: look()};
  press("step"); press("step"); press("step"); press("back");
  seen.two = look();
  press("play"); await wait(900); press("play");
  seen.played = made();
  await wait(2000);
  seen.paused = made();
  const speed = document.getElementById("speed");
  speed.value = speed.max;
  speed.dispatchEvent(new Event("input"));
  press("play"); await wait(3000);
  seen.end = look();
  seen.all = made();
  press("restart");
  seen.again = look();
  document.body.textContent = JSON.stringify(seen);
})();
</script>"""

CASES = [
    ["8 6 7/2 5 4/3 0 1"],
    ["5 1 7 3/9 2 11 4/0 6 10 8", "--method", "fold", "--metric", "mtm", "--notation", "blank"],
]


def answer(program: str, *words: str) -> Any:
    done = subprocess.run([program, *words, "--json"], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def tiles(rows: list[list[int]]) -> list[str]:
    return [str(tile) for row in rows for tile in row if tile != 0]


def play(browser: str, page: Path) -> Any:
    page.write_text(page.read_text().replace("</body>", USER + "</body>"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += [f"--user-data-dir={page.parent / 'profile'}", "--virtual-time-budget=10000"]
    words = [browser, *options, "--dump-dom", page.as_uri()]
    shown = subprocess.run(words, check=True, capture_output=True, text=True, timeout=120).stdout
    body = re.search(r"<body>(.*)</body>", shown, re.DOTALL)
    assert body is not None, shown
    return json.loads(html.unescape(body[1]))


def check_blocks(program: str, browser: str, page: Path) -> None:
    """A piece is a tile for each of its cells, and the first of them has its letter."""
    puzzle = "[blocks]\nstart = 'AAB/CD./E..'\ngoal = '.../.../.AA'\n"
    solution = answer(program, "solve", "--puzzle", puzzle, "--html", str(page), "--force")
    seen = play(browser, page)
    assert seen["start"] == seen["again"] == ["A", "", "B", "C", "D", "E"], seen
    assert seen["end"][-2:] == ["A", ""], seen
    assert seen["all"] == solution["length"] > 6, seen


def main(program: str) -> int:
    browser = shutil.which("chromium")
    if browser is None:
        return NO_BROWSER
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch) / "page.html"
        for position, *options in CASES:
            solution = answer(program, "solve", position, *options, "--html", str(page), "--force")
            seen = play(browser, page)
            move = r"(.)\1*" if "mtm" in options else "."
            two = "".join(found[0] for found in list(re.finditer(move, solution["moves"]))[:2])
            after_two = answer(program, "apply", position, two, *options[2:])
            assert seen["start"] == seen["again"] == tiles(solution["position"]), seen
            assert seen["two"] == tiles(after_two["position"]), seen
            assert seen["played"] == seen["paused"] == 6, seen  # four more, at four a second
            assert seen["end"] == tiles(solution["goal"]), seen
            assert seen["all"] == solution["length"], seen
        check_blocks(program, browser, page)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
