"""Filters, renames, and the order and merging of levels."""

import random

import numpy as np
import pandas as pd
import pytest

from core.data.prepare import Preparation, apply_steps, one_by_one, prepare
from core.data.steps import Merge, Rename, Reorder, RowFilter
from core.errors import HatmatrixError


@pytest.fixture
def table():
    columns = {
        "y": [1.0, 2.0, np.nan, 4.0],
        "g": pd.Categorical(["a", "b", "c", None]),
        "at": pd.to_datetime(["2020-01-01 09:00", "2020-01-02 18:00", "2020-01-03 00:00", None]),
    }
    table = pd.DataFrame(columns, index=pd.RangeIndex(1, 5))
    table.attrs["units"] = {"y": "kg"}
    return table


def test_nothing_to_do_returns_the_table_itself(table):
    assert prepare(table, Preparation()) is table


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ([RowFilter("y", low=2)], [2, 4]),
        ([RowFilter("y", high=2, keep_missing=True)], [1, 2, 3]),
        ([RowFilter("y", levels=("1", "4"))], [1, 4]),
        ([RowFilter("g")], [1, 2, 3]),
        ([RowFilter("g", levels=("b", "c")), RowFilter("y", low=0)], [2]),
        ([RowFilter("at", low="2020-01-02", high="2020-01-02")], [2]),
        ([RowFilter("at", high="2020-01-02T12:00")], [1]),
    ],
)
def test_filtered_rows_keep_their_labels(table, filters, rows):
    assert list(prepare(table, Preparation(tuple(filters))).index) == rows


def test_the_steps_work_together_and_leave_the_source_alone(table):
    before = table.copy()
    preparation = Preparation(
        (
            Rename("g", "group"),
            Rename("y", "g"),
            Merge("g", "ac", ("a", "c")),
            Reorder("g", ("b",)),
            RowFilter("g", levels=("ac",), keep_missing=True),
        )
    )
    prepared = prepare(table, preparation)
    assert preparation in {preparation}
    assert list(prepared["group"].cat.categories) == ["b", "ac"]
    assert prepared["group"].cat.codes.to_dict() == {1: 1, 3: 1, 4: -1}
    assert prepared.attrs["units"] == {"g": "kg"}
    pd.testing.assert_frame_equal(table, before)
    assert table.attrs["units"] == {"y": "kg"}


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (RowFilter("Y"), 'no column "Y"'),
        (RowFilter("y", low=9), "no rows"),
        (RowFilter("g", low=1), "cannot be compared"),
        (RowFilter("at", low="soon"), "cannot be compared"),
        (Rename("y", "g"), "Two columns"),
        (Rename("y", " "), "empty"),
        (Merge("g", "", ("a",)), "needs a name"),
        (Reorder("g", ("z",)), 'no level "z"'),
    ],
)
def test_a_step_that_cannot_apply_is_explained_and_the_others_go_on(table, step, cause):
    preparation = Preparation((step, RowFilter("y", high=2)))
    with pytest.raises(HatmatrixError, match=cause):
        prepare(table, preparation)
    prepared = apply_steps(table, preparation)
    assert list(prepared.broken) == [0]
    assert cause in str(prepared.broken[0])
    pd.testing.assert_frame_equal(prepared.table, table.loc[[1, 2]])


def test_steps_apply_in_their_order(table):
    steps = RowFilter("g", ("a", "b")), Merge("g", "ac", ("a", "c"))
    assert prepare(table, Preparation(steps))["g"].tolist() == ["ac", "b"]
    assert list(apply_steps(table, Preparation(steps[::-1])).broken) == [1]


def test_a_level_that_another_filter_left_out_breaks_nothing():
    table = pd.DataFrame({"x": [1, 2, 9], "id": ["a", "b", "Total"]})
    assert len(prepare(table, Preparation((RowFilter("x", high=5), RowFilter("id", ("Total",), leave_out=True))))) == 2


def test_each_step_is_said_with_the_name_that_its_column_has_by_then():
    steps = Rename("g", "kind"), RowFilter("g", ("a", "b"), leave_out=True), RowFilter("year", low=2009.0, high=2010.5)
    assert list(Preparation(steps).in_words()) == [
        "The column g was renamed kind.",
        "In kind, the rows with a and b were left out. Rows with a gap in kind were left out.",
        "Rows were kept where year is from 2009 to 2010.5.",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_renames_can_be_made_one_by_one(seed):
    columns = [*"abcd", "a (2)"]
    names = dict(zip(columns, random.Random(seed).sample([*columns, "z"], 5), strict=True))
    steps = tuple(Rename(column, name) for column, _, name in one_by_one(names))
    assert list(prepare(pd.DataFrame(columns=columns), Preparation(steps))) == list(names.values())
