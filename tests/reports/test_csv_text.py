import csv

import numpy as np
import pandas as pd

from core.reports.writers.csv_text import csv_bytes


def cells(table):
    return list(csv.reader(csv_bytes(table).decode("utf-8-sig").splitlines(keepends=True)))


def test_text_that_would_run_as_a_formula_stays_text():
    texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\tx", "\xa0=1\n", "＝1"]
    table = pd.DataFrame({"=name": texts, "level": pd.Categorical(texts)})
    assert cells(table) == [["'=name", "level"], *([f"'{text}"] * 2 for text in texts)]


def test_everything_else_is_written_as_it_is():
    columns = {"x": [-0.1 - 0.2, np.nan], "text": ['a,"é"\nb', "-5"], "day": pd.to_datetime(["2020-03-01", None])}
    assert cells(pd.DataFrame(columns))[1:] == [["-0.30000000000000004", 'a,"é"\nb', "2020-03-01"], ["", "-5", ""]]
