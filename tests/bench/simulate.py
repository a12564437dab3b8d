#!/usr/bin/env python3
"""Runs the real engines on SimGrid's simulated cluster, against one simulated node.

A node is one rank with one thread. Its computing is real, and is timed on this machine; the network
between the nodes is simulated. Build first:

    cmake --preset simulate && cmake --build --preset simulate
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
# The engine, the puzzle, the greatest depth or 0 for all, and the number of nodes.
CASES = {
    "dense": ("dense", "7x2", 0, 16),
    "sparse": ("sparse", "4x4", 28, 64),
    "pancakes": ("dense", "pancake:13", 0, 16),
}
MEMORY_BYTES = 8 << 30
PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="0-{last}" speed="{speed}Gf"
           bw="{gigabits}Gbps" lat="1us" sharing_policy="SPLITDUPLEX"
           loopback_bw="1TBps" loopback_lat="0s"/>
</platform>
"""
SETTINGS = [
    "smpi/host-speed:1Gf",  # a node of 1 Gf is as fast as one core of this machine
    "network/model:CM02",
    "network/crosstraffic:0",
    "smpi/coll-selector:ompi",
    "smpi/test:0",  # by default each test for a message costs 0.1 ms
    # A stretch of computing under 5 us is mostly the simulator's own timer. In its place, each
    # message costs both ends a microsecond.
    "smpi/cpu-threshold:5e-6",
    *(f"smpi/{overhead}:0:1e-6:0" for overhead in ("os", "ois", "or")),
    "contexts/stack-size:8192",
]


def simulate(options: argparse.Namespace, case: str, nodes: int) -> dict[str, Any]:
    engine, puzzle, depth, _ = CASES[case]
    with tempfile.TemporaryDirectory() as folder:
        platform = Path(folder, "platform.xml")
        platform.write_text(
            PLATFORM.format(last=nodes - 1, speed=options.speed, gigabits=options.gigabits)
        )
        hosts = Path(folder, "hosts")
        hosts.write_text("".join(f"node{node}\n" for node in range(nodes)))
        words = ["smpirun", "-np", nodes, "-platform", platform, "-hostfile", hosts]
        words += ["--log=root.thres:warning", *(f"--cfg={setting}" for setting in SETTINGS)]
        words += [options.build.resolve() / "tests/bench/libsimulated.so"]
        words += [engine, puzzle, depth, MEMORY_BYTES]
        run = subprocess.run(list(map(str, words)), cwd=folder, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(run.stdout))


def plan(options: argparse.Namespace, case: str, nodes: int) -> dict[str, Any]:
    engine, puzzle, depth, _ = CASES[case]
    words = [options.build / "antipode", "plan", puzzle, "--engine", engine]
    words += ["--max-depth", depth] if depth else []
    words += ["--symmetry", "off", "--ranks", nodes, "--threads", 1, "--memory", MEMORY_BYTES]
    words += ["--network", int(options.gigabits * 1e9 / 8), "--json"]
    run = subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, check=True)
    return dict(json.loads(run.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of: {', '.join(CASES)}")
    parser.add_argument("--build", type=Path, default=ROOT / "build" / "simulate")
    parser.add_argument("--nodes", type=int, nargs="+", help="in place of each case's own")
    parser.add_argument("--gigabits", type=float, default=100, help="of a node's link, each way")
    parser.add_argument("--speed", type=float, default=1, help="of a node, in cores")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    for case in options.cases or CASES:
        alone = simulate(options, case, 1)
        for nodes in options.nodes or [CASES[case][3]]:
            run = simulate(options, case, nodes)
            if run["layer_sizes"] != alone["layer_sizes"]:
                raise SystemExit(f"{case}: {nodes} nodes find other layers than one does")
            one, many = alone["seconds"], run["seconds"]
            planned = plan(options, case, nodes)
            least, most = (seconds / options.speed for seconds in planned["seconds_range"])
            print(
                f"{CASES[case][1]} on {nodes} nodes: {many:.3f} s against {one:.2f} s on one, "
                f"{one / many / nodes:.0%} efficient, {run['bytes_sent'] / 1e9:.2f} GB sent; "
                f"plan gives {least:.2f} to {most:.2f} s, "
                f"which {'holds it' if least <= many <= most else 'MISSES IT'}, and "
                f"{planned['traffic_bytes'] / 1e9:.2f} GB",
                flush=True,
            )


if __name__ == "__main__":
    main()
