import numpy as np
import pandas as pd
import pytest

from core.analyses.sheet.cells import read_cell, read_cells, written
from core.analyses.sheet.grid import Request, window
from core.columns import kind
from core.data.prepare import Preparation, apply_steps
from core.data.steps import Correct, Reorder, RowFilter, as_cell
from core.text import language

N = 50_000


def shown(table, *steps, **request):
    return window(apply_steps(table, Preparation(steps)), Request(**request))


def test_a_long_table_is_sorted_and_searched_whole_and_sent_in_part():
    table = pd.DataFrame(
        {"x": np.arange(N) * 0.5, "g": pd.Categorical(["b"] * (N - 1) + ["Łódź (a)"])}, range(1, N + 1)
    )
    table.loc[7, "x"] = np.nan
    first = shown(table, sort="x", descending=True)
    assert (first.found, first.rows[:2]) == (N, (N, N - 1))
    assert first.cells.size <= 30_000
    assert shown(table, sort="x", descending=True, page=999).rows[-1] == 7
    assert shown(table, search="łódź (").rows == (N,)
    assert shown(table, search="20000.5").rows == (40_002,)
    assert shown(table, search="nothing").rows == ()
    assert shown(table, Reorder("g", ("Łódź (a)",)), sort="g").rows[:2] == (N, 1)


def test_rows_are_marked():
    table = pd.DataFrame({"x": [1.0, 2.0, 3.0]}, [1, 2, 3])
    steps = Correct("x", ((1, 1.0, 1.5),)), RowFilter("x", high=2)
    assert shown(table, *steps, excluded=(2,)).cells.to_numpy().tolist() == [
        ["1 ✎", "1.5"],
        ["2 ✕", "2.0"],
        ["3 ▽", "3.0"],
    ]
    assert shown(table, *steps, corrected=True).rows == (1,)


@pytest.mark.parametrize("code", ["en", "pl", "it"])
def test_a_cell_reads_back_as_it_is_shown(code):
    rng = np.random.default_rng(0)
    columns = [(rng.normal(size=20) * 10.0**power).round(digits) for power in (-3, 0, 4) for digits in (0, 3, 9)]
    columns += [np.float32([0.1, 2.5]), [1, None], ["a.b", None], pd.to_datetime(["2020-01-02 03:04", None])]
    with language.speaking(code):
        for values in map(pd.Series, columns):
            back = [read_cell(text, kind(values), "x") for text in written(values)]
            assert back == list(map(as_cell, values.array))


def test_lists_take_the_decimal_comma():
    assert read_cells("98, 99 -9", "number", "x") == (98, 99, -9)
    with language.speaking("pl"):
        assert read_cells("9,9; 1 000", "number", "x") == (9.9, 1000)
