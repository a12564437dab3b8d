"""plan() for a cluster, status() and stop()."""

import json
from pathlib import Path

import pytest

import antipode


def test_status_is_that_of_the_command(program):
    result = antipode.explore("3x3", max_depth=9, checkpoint=Path("c"))
    status = antipode.status(Path("c"))
    assert (status.running, status.depth) == (False, 9)
    assert status.layer_sizes == result.layer_sizes.tolist()
    assert status.to_dict() == json.loads(program("status", "c", "--json"))

    antipode.explore("lrx:4..4", checkpoint="range")
    assert [member.states for member in antipode.status("range")] == [24]
    with pytest.raises(ValueError, match="nowhere"):
        antipode.status("nowhere")


def test_stop_ends_a_search_of_this_process():
    asked = []

    def ask(*_):
        asked.append(asked[0] if asked else antipode.stop("c"))

    with pytest.raises(antipode.SearchError, match="on request") as stopped:
        antipode.explore("5x5", max_depth=40, memory="1G", checkpoint="c", progress=ask)
    assert (stopped.value.exit_code, asked[0].directory) == (75, "c")
    with pytest.raises(ValueError, match="no search is running"):
        antipode.stop("c")


def test_a_plan_takes_rates_and_a_trial_and_writes_a_job():
    antipode.explore("3x3", output="trial.h5")
    plan = antipode.plan(
        generators=["(1,2,3,4,5,6,7,8,9,10)", "(1,2)"],
        ranks=4,
        network=1e6,
        checkpoint_disk="1G",
        from_=Path("trial.h5"),
        job="job.sbatch",
    )
    assert plan.seconds_by_part["network"] == pytest.approx(plan.traffic_bytes / 4e6, rel=1e-3)
    assert plan.seconds_range[0] < plan.seconds < plan.seconds_range[1]
    assert plan.node_hours == pytest.approx(4 * plan.seconds / 3600)
    assert "trial" in str(plan)
    script = Path("job.sbatch").read_text()
    assert "ANTIPODE=${ANTIPODE:-antipode}\n" in script
    assert "set -- $'[permutation]\\x0a" in script
