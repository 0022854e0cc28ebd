import numpy as np
import pandas as pd

from core.analyses.summary import views as summary
from core.display.markup import markup


def test_labels_units_dates_and_infinities_are_described():
    table = pd.DataFrame({"a:b": [2, 5, 3], "when": pd.date_range("2020-01-01", periods=3, freq="2D")})
    table = table.assign(odd=[np.inf, 1, 3], year=[2019, 2020, 2022])
    table.attrs = {"labels": {"a:b": "Age at entry"}, "units": {"a:b": "years"}}
    frame = next(summary.variables(table)).frame.replace("\xa0", " ", regex=True)
    assert frame.index[0] == "a:b · Age at entry (years)"
    assert frame.loc["when"].tolist()[1:3] == ["2020-01-03 (2.00 days)", "2020-01-01 ≤ 2020-01-03 ≤ 2020-01-05"]
    assert "1 infinite" in frame.at["odd", "type"]
    assert frame.at["year", "mean_sd"] == "2020.33 (1.53)"


def test_empty_constant_and_naming_columns_are_described():
    table = pd.DataFrame({"none": np.nan, "never": pd.NaT, "blank": None, "one": 1, "who": list("abcd"), "on": True})
    measured, categories, _ = summary.variables(table)
    assert measured.frame["missing"].to_dict() == {"none": 4, "never": 4, "one": 0}
    assert categories.frame["distinct"].to_dict() == {"blank": 0, "who": 4, "on": 1}
    assert "nan" not in markup(measured) + markup(categories)


def test_a_level_called_total_is_not_the_margin():
    table = pd.DataFrame({"a": ["Total", "x", "x"], "b": ["Total", "Total", "y"]})
    frame = next(summary.two_way(table, "a", "b", 5, "counts")).frame
    assert frame.to_numpy().tolist() == [[1, 0, 1], [1, 1, 2], [2, 1, 3]]
