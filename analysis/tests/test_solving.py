"""Scrambles, goals and lists of words, in Python's own forms."""

import numpy as np
import pytest

import antipode


def test_a_scramble_is_a_text_a_list_or_a_solution():
    solution = antipode.solve(scramble="L X L", puzzle="lrx:5")
    assert solution.word == ["R", "X", "R"]
    assert antipode.solve(scramble=["L", "X", "L"], puzzle="lrx:5").word == solution.word
    assert antipode.solve(scramble=solution, puzzle="lrx:5").word == ["L", "X", "L"]
    assert antipode.solve(scramble=[8, 7], size=(3, 3)).moves == "LL"
    with pytest.raises(ValueError, match="scramble cannot be given with"):
        antipode.solve("1 2/3 0", scramble="R")
    with pytest.raises(TypeError, match="a position or a scramble"):
        antipode.solve(size="3x3")


def test_several_goals_with_tokens_alike():
    goals = np.array([[0, 1, 0, 1, 0], [0, 0, 0, 1, 1]])
    solution = antipode.solve([1, 1, 0, 0, 0], goal=goals, puzzle="lrx:5", all=True)
    assert (solution.goal_index, solution.words) == (1, [["L", "L"]])
    assert antipode.solve("120345678", goal=["last", "first"]).goal_index == 1
    rows = [[[1, 1], [2, 0]], [[0, 1], [2, 1]]]
    assert antipode.solve([[1, 0], [2, 1]], goal=rows, all=True).word_goals == [0, 1]


def test_every_word_solves_the_position():
    position = "8 6 7/2 5 4/3 0 1"
    solution = antipode.solve(position, all=True, max_words=5)
    assert (len(solution.words), solution.words_complete) == (5, False)
    assert all(antipode.apply(position, word).solved for word in solution.words)


def test_a_table_is_a_result_or_its_file(tmp_path):
    result = antipode.explore("pancake:6", save="table")
    result.save(tmp_path / "six.h5")
    for table in (result, result.table(), tmp_path / "six.h5"):
        drawn = antipode.scramble(table=table, depth=6, count=4, seed=1)
        assert [found.length for found in antipode.solve(drawn, table=table)] == [6] * 4
        with pytest.raises(ValueError, match="puzzle cannot be given with table"):
            antipode.solve(drawn, table=table, puzzle="pancake:6")


def test_none_is_no_position_and_no_puzzle():
    for call in (lambda: antipode.check(None), lambda: antipode.apply(None, "R")):
        with pytest.raises(ValueError, match="give a position"):
            call()
    with pytest.raises(TypeError, match="a puzzle or a table"):
        antipode.scramble(None)
