"""Matrices, sliding blocks and rules, from Python."""

import math

import numpy as np
import pytest

import antipode

SHEARS = {"a": [[1, 1], [0, 1]], "b": [[1, 0], [1, 1]]}


def test_matrices_give_their_group():
    arrays = [np.array(matrix) for matrix in SHEARS.values()]
    result = antipode.explore(matrices=arrays, modulus=17, closure="inverses")
    assert list(result.layer_sizes) == list(antipode.explore("sl-fund-roots:2,17").layer_sizes)
    assert antipode.explore(matrices=SHEARS, modulus=17, projective=True).states == 2448
    with pytest.raises(TypeError, match="matrices"):
        antipode.explore("3x2", modulus=17)


def test_integer_matrices_keep_their_signs():
    result = antipode.explore(matrices=SHEARS, closure="inverses", max_depth=1, save="table")
    assert [[1, -1], [0, 1]] in np.reshape(result.antipodes, (-1, 2, 2)).tolist()
    assert result.table().distance([[1, 0], [-1, 1]]) == 1


def test_a_goal_has_a_depth_and_a_word():
    result = antipode.explore("hanoi:3,3")
    assert result.goal_depth == len(result.goal_word) == 7
    assert antipode.apply("start", result.goal_word, puzzle="hanoi:3,3").solved
    assert antipode.solve(puzzle="hanoi:3,3").length == 7
    assert antipode.explore("3x2").goal_depth is None


@pytest.mark.parametrize("puzzle", ["klotski", "sl-root-weyl:2,5", "lights-out:3x3"])
def test_a_report_is_made(puzzle, explore):
    assert f"<h1>{puzzle}</h1>" in antipode.report(antipode.load(explore(puzzle, "--statistics")))


def test_matrix_groups_form_a_family_over_the_modulus():
    roots = antipode.explore("sl-fund-roots:2,2..5")
    families = antipode.find_families([*roots, *antipode.explore("sl-root-weyl:2,4..5")])
    assert [family.name for family in families] == ["sl-fund-roots:2,n", "sl-root-weyl:2,n"]
    diameters = {n: result.eccentricity for n, result in enumerate(roots, 2)}
    assert families[0].greatest_distances == diameters
    bfile = antipode.export(roots, data="diameters", format="bfile")
    assert bfile.endswith("".join(f"{n} {diameter}\n" for n, diameter in diameters.items()))


def test_a_count_of_thousands_of_digits_is_exact_but_shown_short(explore):
    result = antipode.load(explore("lrx:2000", "--max-depth", "2"))
    assert result.space_size == math.factorial(2000)
    assert "about 3.32e+5735" in antipode.report(result)
