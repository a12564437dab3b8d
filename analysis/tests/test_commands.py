"""The functions that search and solve, against the program and in a live interpreter."""

import json
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
from conftest import MPI_SETTINGS, ROOT

import antipode

S4 = [1, 3, 5, 6, 5, 3, 1]


def test_a_search_in_memory_has_all_that_a_file_has(explore):
    options = {"save": "graph", "sample": 3, "statistics": True, "all_starts": True, "words": True}
    found = antipode.explore("3x2", **options)
    assert not os.listdir()
    stored = antipode.load(
        explore(
            "3x2", "--save", "graph", "--sample", "3", "--statistics", "--all-starts", "--words"
        )
    )
    for name in ("puzzle", "statistics", "all_starts", "checks", "antipode_words"):
        assert getattr(found, name) == getattr(stored, name)
    assert found.samples().moves == stored.samples().moves
    assert np.array_equal(found.graph().targets, stored.graph().targets)
    assert found.distance([4, 5, 0, 1, 2, 3]) == 21
    assert antipode.verify(found, stored).ok

    pickle.loads(pickle.dumps(found)).save("copy.h5")
    assert antipode.verify("copy.h5").ok
    with pytest.raises(FileExistsError):
        found.save("copy.h5")


def test_every_json_key_is_an_attribute():
    result = antipode.explore("lrx:4", statistics=True, all_starts=True, words=True, output="a.h5")
    other_forms = {"puzzle", "antipodes", "all_starts", "output"}
    for key, value in antipode.show(result).to_dict().items():
        attribute = getattr(result, key)
        if key not in other_forms:
            assert np.asarray(attribute).tolist() == value or str(attribute) == value, key
    assert result.path == Path("a.h5").absolute()


@pytest.mark.skipif(sys.version_info < (3, 11), reason="the script needs tomllib")
def test_the_typed_keywords_and_the_reference_pages_are_up_to_date():
    script = Path(__file__).resolve().parents[2] / "scripts" / "make-reference.py"
    subprocess.run([sys.executable, script, "--check"], check=True)


@pytest.mark.parametrize(
    "generators",
    [
        [[1, 2, 3, 0], [1, 0, 2, 3]],
        np.array([[1, 2, 3, 0], [1, 0, 2, 3]], np.uint8),
        ((2, 3, 4, 1), (2, 1, 3, 4)),
        ["(1,2,3,4)", "(1,2)"],
        {"turn": "(1,2,3,4)", 'an "odd" name': [2, 1, 3, 4]},
    ],
)
def test_generators_in_any_form(generators):
    assert antipode.explore(generators=generators, closure="inverses").layer_sizes.tolist() == S4
    assert antipode.explore(generators).directed


def test_starts_ranges_and_paths():
    assert antipode.explore(generators=["(1,2,3,4)", "(1,2)"], start=[0, 0, 1, 1]).states == 6
    assert antipode.explore("3x2", start=np.array([[1, 0, 2], [3, 4, 5]])).layer_sizes[1] == 3
    assert antipode.explore("3x3", blank=(2, 2), max_depth=np.int64(1)).states == 5
    assert [r.diameter for r in antipode.explore("lrx:4..6")] == [6, 10, 15]
    assert [r.name for r in antipode.explore(["2x2", "lx:4"])] == ["2x2", "lx:4"]
    assert "pancake:N" in antipode.families()
    assert antipode.explore(ROOT / "configs" / "wilson.toml").complete


def test_positions(program):
    board = "8 6 7/2 5 4/3 0 1"
    solution = antipode.solve(board)
    assert solution.length == 31
    assert antipode.apply(board, solution).solved
    assert antipode.check("1 2/3 0")
    assert not antipode.check(np.array([[2, 1], [3, 0]]))
    assert antipode.check(board).to_dict() == json.loads(program("check", board, "--json"))
    scrambles = antipode.scramble("3x2", count=3, seed=1)
    assert [answer.solvable for answer in antipode.solve(scrambles)] == [True] * 3

    word = antipode.solve([1, 0, 4, 3, 2], puzzle="lrx:5").word
    assert len(word) == 10
    assert antipode.apply([1, 0, 4, 3, 2], word, puzzle="lrx:5").solved
    assert antipode.solve([1, 2, 0], generators={"a": [1, 2, 0]}).word == ["a", "a"]


def test_plan():
    assert not antipode.plan("4x4", ranks=2, memory="1G").fits
    assert antipode.plan("3x3").fits


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, "max_depth: '-1'", lambda: antipode.explore("3x2", max_depth=-1)),
        (ValueError, "max_depth=", lambda: antipode.explore("3x2", max_depth=1, all_starts=True)),
        (ValueError, "no such file", lambda: antipode.explore(Path("missing.toml"))),
        (ValueError, "generator", lambda: antipode.explore(generators=[[0, 0, 1]])),
        (ValueError, "None stands", lambda: antipode.explore(generators={"a": [1, 0, None]})),
        (ValueError, "line 2", lambda: antipode.check(["1 2/3 0", "1 1/3 0"])),
        (TypeError, "max_depth", lambda: antipode.explore("3x2", maxdepth=1)),
        (antipode.SearchError, "memory", lambda: antipode.explore("4x4", memory="100M")),
        (antipode.ResultError, "save='graph'", lambda: antipode.explore("2x2").graph()),
    ],
)
def test_bad_input_is_told_in_python_names(error, words, call):
    with pytest.raises(error, match=words) as raised:
        call()
    assert "--" not in str(raised.value)


def test_counts_that_were_found_outlive_a_lack_of_memory():
    with pytest.warns(UserWarning, match="memory"):
        result = antipode.explore("5x5", max_depth=40, memory="40M")
    assert (result.ending, result.layer_sizes[3]) == ("out_of_memory", 10)


@pytest.mark.usefixtures("ctrl_c_raises")
def test_ctrl_c_stops_a_search_while_other_threads_run():
    begun = threading.Event()

    def interrupt():
        if begun.wait(60):
            os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        antipode.explore("5x5", max_depth=30, memory="2G", progress=lambda *_: begun.set())
    assert antipode.explore("3x2").states == 360


def process_state():
    status = Path("/proc/self/status").read_text()
    environment = subprocess.run(["env"], capture_output=True, check=True).stdout
    return re.findall(r"^(?:Sig(?:Cgt|Ign|Blk)|Cpus_allowed):.*", status, re.M), environment


def test_the_process_is_left_as_it_was(capfd):
    thread = threading.Thread()  # the C library takes a signal for itself with the first thread
    thread.start()
    before, files = process_state(), len(os.listdir("/proc/self/fd"))
    antipode.explore("3x3", threads=2, save="distances")
    antipode.explore("lx:6", checkpoint="kept")
    antipode.solve("1 2 3/4 0 5/7 8 6")
    assert (process_state(), len(os.listdir("/proc/self/fd"))) == (before, files)
    assert capfd.readouterr() == ("", "")


def states_on_two_threads():
    return antipode.explore("pancake:10", threads=2).states


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_search_too():
    states = states_on_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(states_on_two_threads).get(60) == states


ON_RANKS = """
import os, antipode
result = antipode.explore("3x3", save="distances")
assert result.ranks == 2 and result.distance([8, 6, 7, 2, 5, 4, 3, 0, 1]) == 31
assert antipode.explore("3x2", output="shared.h5").states == 360
assert antipode.explore("3x2", mpi=False).ranks == 1
assert antipode.plan("3x2").ranks == 2
try:
    antipode.explore("missing.toml")
except ValueError:
    os.write(1, b"done ")
"""


def on_two_ranks(script):
    return subprocess.run(
        ["mpirun", "--oversubscribe", "-np", "2", sys.executable, "-c", script],
        env=MPI_SETTINGS | dict(os.environ),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


@pytest.mark.parametrize("first_line", ["", "from mpi4py import MPI"])
def test_ranks_share_a_search(first_line):
    done = on_two_ranks(first_line + ON_RANKS)
    assert (done.returncode, done.stdout) == (0, "done done "), done.stderr


def test_an_exception_on_one_rank_ends_them_all():
    done = on_two_ranks(
        "import os, antipode\n"
        "antipode.explore('2x2')\n"
        "assert os.environ['OMPI_COMM_WORLD_RANK'] == '0'\n"
        "antipode.explore('2x2')\n"
    )
    assert done.returncode != 0
    assert "AssertionError" in done.stderr


@pytest.mark.parametrize("engine", ["dense", "sparse"])
def test_a_uniform_sample_favours_no_state(engine):
    drawn = Counter()
    for seed in range(60):
        samples = antipode.explore("lrx:4", engine=engine, sample_uniform=8, seed=seed).samples()
        assert len(np.unique(samples.positions, axis=0)) == len(samples.positions) == 8
        drawn.update(map(bytes, samples.positions))
    assert len(drawn) == 24
    assert sum((count - 20) ** 2 / 20 for count in drawn.values()) < 35  # passed by 99.9%


def test_a_uniform_sample_follows_the_layer_sizes_and_survives_a_resumption():
    options = {"sample_uniform": 20_000, "engine": "dense"}
    result = antipode.explore("3x3", **options)
    expected = result.layer_sizes * (20_000 / result.states)
    counts = np.bincount(result.samples().distances, minlength=len(expected))
    assert counts.sum() == 20_000
    assert (abs(counts - expected) < 5 * np.sqrt(expected) + 1).all()

    antipode.explore("3x3", max_depth=20, checkpoint="kept", **options)
    with pytest.raises(ValueError, match="sample_uniform=20000"):
        antipode.explore("3x3", checkpoint="kept", sample=20_000)
    resumed = antipode.explore("3x3", checkpoint="kept", **options)
    assert np.array_equal(resumed.samples().positions, result.samples().positions)
    assert len(antipode.explore("2x2", sample_uniform=100).samples().positions) == 12


def test_the_example_notebook_runs_to_a_figure():
    notebook = nbformat.read(ROOT / "examples" / "growth.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=120)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert any("<table" in data.get("text/html", "") for data in shown)
    assert any("image/png" in data for data in shown)


def test_a_distance_is_looked_up_for_a_position_in_any_form():
    result = antipode.explore("3x2", save="distances")
    drawn = antipode.scramble("3x2", seed=1)
    assert result.distance(drawn) == result.distance(str(drawn)) == antipode.solve(drawn).length
    assert result.distances(["4 1 2/5 _ 3", [[1, 2, 3], [4, 0, 5]], drawn])[:2].tolist() == [5, 1]
    assert antipode.explore("lrx:5", save="distances").distance("(1,2)(3,4,5)") == 6
    with pytest.raises(ValueError, match="one position"):
        result.distance("412503\n123405")


@pytest.mark.parametrize(
    "value", [[(1, 2, 3, 4), (1, 2)], [(0, 1, 2)], [[1, 2, 3, 0], [1, 0, 2, 3]], ["(2,3,1)"]]
)
def test_generators_mean_the_same_as_their_text(value, tmp_path):
    (tmp_path / "a.txt").write_text(str(value))
    sizes = antipode.explore(value).layer_sizes.tolist()
    assert len(sizes) > 2
    for text in (str(value), tmp_path / "a.txt"):
        assert antipode.explore(text).layer_sizes.tolist() == sizes


def test_lists_and_dictionaries_mean_what_their_json_does():
    found = antipode.solve(["(1,2)", "(3,4,5)"], puzzle="lrx:5")
    assert [answer.state for answer in found] == ["1 0 2 3 4", "0 1 4 2 3"]
    pair = {"position": [1, 0, 4, 3, 2], "goal": [4, 3, 2, 1, 0]}
    assert antipode.solve(pair, puzzle="lrx:5").length == 2
    assert antipode.solve(["4 1 2", "5 0 3"]).length == 5
    named = {"a": "(1,2)", "b": "(2,3)", "a b": "(3,4)"}
    assert antipode.apply("(3,4)", ["a b"], generators=named).solved
