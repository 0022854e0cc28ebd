"""A code that is given as `missing` is applied, in every kind of column, or refused."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

from core.data.cells.numerals import scan, value_of, values_of
from core.data.read import read_table
from core.errors import HatmatrixError


@pytest.fixture
def csv(tmp_path):
    def read(text, **options):
        (path := tmp_path / "a.csv").write_text(text)
        return read_table(path, **options)

    return read


def gaps(table):
    return {name: list(table.index[column.isna()]) for name, column in table.items()}


@pytest.mark.parametrize(
    "code", [-999, -999.0, np.int64(-999), np.float32(-999), Decimal(-999), np.array([-999]), {-999.0: True}], ids=repr
)
def test_a_number_of_any_type_is_a_gap_in_numbers_text_and_dates(csv, code):
    text = "x,g,day\n1,a,2020-01-01\n-999,b,-999\n-999.0,-999,2020-01-03\n4,-999.0,2020-01-04\n5,a,2020-01-05\n"
    assert gaps(csv(text, missing=code)) == {"x": [2, 3], "g": [3, 4], "day": [2]}


@pytest.mark.parametrize("code", [-999, -999.0, np.int64(-999), "-999", "-999.0"], ids=repr)
def test_a_usual_code_can_be_kept(csv, code):
    assert csv("x,y\n1,1\n-999,2\n3,4\n", missing={code: False})["x"].tolist() == [1, -999, 3]


@pytest.mark.parametrize("code", [1e30, "1e30"], ids=repr)
def test_a_code_with_an_exponent(csv, code):
    assert gaps(csv("x,y\n1.5,1\n1E+30,2\n1e30,4\n2,7\n", missing=code))["x"] == [2, 3]


def test_a_text_is_a_cell_and_a_number_is_a_value(csv):
    text = "x;y\n1,5;1\n9.999;2\n9,999;4\n2,5;9\n"
    np.testing.assert_array_equal(csv(text, missing="9.999")["x"], [1.5, np.nan, 9.999, 2.5])
    np.testing.assert_array_equal(csv(text, missing=9999)["x"], [1.5, np.nan, 9.999, 2.5])
    np.testing.assert_array_equal(csv(text, missing=9.999)["x"], [1.5, 9999, np.nan, 2.5])


@pytest.mark.parametrize("code", [-77.7, np.float32(-77.7), "-77.7"], ids=repr)
def test_a_code_is_found_in_floats_of_either_width(tmp_path, code):
    x = np.array([1.5, -77.7, 1e8])
    pd.DataFrame({"x": x, "short": x.astype("f4"), "g": pd.Categorical(x)}).to_parquet(path := tmp_path / "a.parquet")
    assert gaps(read_table(path, missing=[code, 99_999_999])) == {"x": [2], "short": [2], "g": [2]}


def test_a_labelled_code_is_a_gap(tmp_path):
    labels = {"g": {1: "low", 2: "high", 7: "other"}}
    pyreadstat.write_sav(pd.DataFrame({"g": [1, 7, 2]}), path := tmp_path / "a.sav", variable_value_labels=labels)
    table = read_table(path, missing=7)
    assert (gaps(table), list(table["g"].cat.categories)) == ({"g": [2]}, ["low", "high"])


@pytest.mark.parametrize("code", [None, True, b"x", [[1, 2]], {(1, 2): True}], ids=repr)
def test_anything_else_is_refused(csv, code):
    with pytest.raises(HatmatrixError, match="missing takes texts and numbers"):
        csv("x,y\n1,2\n", missing=code)


@pytest.mark.parametrize("mark", ".,")
def test_a_code_given_as_text_is_read_as_a_cell_is(mark):
    rng, signs = np.random.default_rng(0), [*"1990.,- e", "999", "000"]
    texts = ["1.234,5", "9 999", "1,00,000", "-1e-5", "٩", "9 kg", "inf", "1_0", ""]
    for text in texts + ["".join(rng.choice(signs, rng.integers(1, 5))) for _ in range(100)]:
        cell = scan(pa.array([text], pa.large_string()), 0)
        np.testing.assert_equal(
            value_of(text, mark), np.nan if cell.dressed else values_of("", cell, mark, [])[0], text
        )
