import numpy as np
import pandas as pd
import pytest

from core.display.abridging import abridged
from core.text import numbers


@pytest.mark.parametrize(
    ("value", "text"),
    [(2056.3, "2,056"), (-0.131941, "−0.1319"), (9.99996, "10.00"), (0, "0"), (3e-9, "3.000e−09"), (np.nan, "–")],
)
def test_a_number_has_four_digits(value, text):
    assert numbers.number(value) == text


def test_a_column_lines_up_and_rounds_nothing_to_zero():
    assert numbers.column([126.35531, -8.82831, -0.13194]) == ["126.3553", "−8.8283", "−0.1319"]
    assert numbers.column([1e6 + 0.5, 0.004]) == ["1,000,000", "0.00400"]
    assert numbers.column([-87.894841, 0.013832]) == ["−87.8948", "0.0138"]
    assert numbers.column([28.56609, -0.00033690, 0]) == ["28.5661", "−0.000337", "0.0000"]
    assert numbers.column([0.0179864, 1.1372e-6]) == ["0.01799", "1.14e−06"]


def test_a_column_with_an_exponent_has_no_long_numbers_beside_it():
    assert numbers.column([2.4754e11, 2.0296e12, 5, np.nan, np.inf]) == ["2.475e+11", "2.030e+12", "5", "–", "∞"]


def test_columns_in_one_unit_share_their_decimals_unless_the_sizes_are_far_apart():
    frame = pd.DataFrame({"estimate": [-591972.04, 542.61], "lower": [-3825012.3, 0.004]})
    assert numbers.alike(frame, [1644129.0, 251.3]) == {"estimate": ",.0f", "lower": ",.0f"}
    assert numbers.alike(frame / 1e4, [164.4, 0.02513])["lower"] == ",.4f"
    assert numbers.alike(frame, [1644129.0, 0.03]) == numbers.alike(frame, [0, np.nan]) == {}


def test_years_take_no_comma():
    assert numbers.observed([1990.0, 2005.5]) == ["1990", "2005.5"]
    assert numbers.observed([1000.0, 2000.0]) == ["1,000", "2,000"]


@pytest.mark.parametrize(
    "endings",
    [
        ["doctorate", "first hired"],
        ["the survey[Prof]", "the survey[AsstProf]"],
        ["the war in the country of the person asked", "the flood in the country of the person asked"],
    ],
)
def test_long_names_keep_what_tells_them_apart(endings):
    cut = abridged(["age", *(f"Number of years elapsed since {each}" for each in endings)], 32)
    assert cut["age"] == "age" and len(set(cut.values())) == 3 and max(map(len, cut.values())) <= 32


def test_a_unit_goes_where_readers_expect_it():
    pairs = [("133,637", "$"), ("−5", "US$"), ("12", "kg"), ("12", "%"), ("12", "")]
    assert [numbers.with_unit(*pair) for pair in pairs] == ["$133,637", "−US$5", "12 kg", "12%", "12"]


def test_shares_and_p_values_are_not_rounded_to_certainty():
    assert [numbers.percent(share) for share in (0.99999, 0.00001, 0.5)] == ["over 99.9%", "under 0.1%", "50%"]
    assert numbers.p_phrase(1e-30) == "p < 0.001"
