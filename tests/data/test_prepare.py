"""Filters, renames, and the order and merging of levels."""

import numpy as np
import pandas as pd
import pytest

from core.data.prepare import Preparation, RowFilter, prepare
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
        filters=(RowFilter("g", levels=("ac",), keep_missing=True),),
        renames=(("y", "g"), ("g", "group")),
        merges=(("g", "ac", ("a", "c")),),
        orders=(("g", ("b",)),),
    )
    prepared = prepare(table, preparation)
    assert preparation in {preparation}
    assert list(prepared["group"].cat.categories) == ["b", "ac"]
    assert prepared["group"].cat.codes.to_dict() == {1: 1, 3: 1, 4: -1}
    assert prepared.attrs["units"] == {"g": "kg"}
    pd.testing.assert_frame_equal(table, before)
    assert table.attrs["units"] == {"y": "kg"}


@pytest.mark.parametrize(
    ("preparation", "cause"),
    [
        (Preparation((RowFilter("Y"),)), 'Did you mean "y"'),
        (Preparation((RowFilter("y", low=9),)), "no rows"),
        (Preparation((RowFilter("g", low=1),)), "cannot be compared"),
        (Preparation((RowFilter("at", low="soon"),)), "cannot be compared"),
        (Preparation(renames=(("y", "g"),)), "Two columns"),
        (Preparation(renames=(("y", " "),)), "empty"),
        (Preparation(merges=(("g", "", ("a",)),)), "needs a name"),
        (Preparation(orders=(("g", ("z",)),)), "no level"),
    ],
)
def test_a_step_that_cannot_apply_is_explained(table, preparation, cause):
    with pytest.raises(HatmatrixError, match=cause):
        prepare(table, preparation)
