import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from core.data.examples import example
from core.data.prepare import Preparation, prepare
from core.data.read import read, read_table
from core.data.steps import Label, Rename
from core.display import names
from core.model.lm import lm

QUESTION = "Thinking about the last twelve months, how satisfied have you been overall with {}?"


def fitted(formula, units=(), **labels):
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (30, 4)), columns=list("yabc"))
    table["g"] = ["u", "v"] * 15
    table.attrs = {"labels": labels, "units": dict(units)}
    return lm(formula, table)


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        ("log(a)", "log(Net pay)"),
        ("I(a^2)", "(Net pay)²"),
        ("I(b^2)", "Age²"),
        ("center(a):b", "Net pay (centred) × Age"),
        ("I(a / b - c)", "[Net pay] / Age - c"),
        ("g", "g `log` \\: v"),
    ],
)
def test_labels_stand_under_transforms(term, shown):
    fit = fitted(f"y ~ {term}", a="Net\n pay", b="Age", g="g `log` \\")
    assert list(names.coefficients(fit).values())[-1].replace(" ", "") == shown.replace(" ", "")


def test_no_two_columns_look_alike():
    fit = fitted("y ~ a + b + c", a="Score", b="Score", y="c")
    assert names.labels_of(fit, "abcy") == ["Score (a)", "Score (b)", "c", "c (y)"]
    assert names.choices_of(fit, "ac") == {"a": "a · Score", "c": "c"}


def test_long_questions_keep_what_tells_them_apart():
    fit = fitted("y ~ a + b", a=QUESTION.format("your pay"), b=QUESTION.format("your boss"))
    pay, boss = names.labels_of(fit, "ab")
    assert "pay" in pay and "boss" in boss and max(len(pay), len(boss)) <= names.LONGEST_LABEL
    assert QUESTION.format("your pay") in names.described(fit.rows.table, "a")


def test_a_unit_stands_once_and_only_on_a_plain_number():
    fit = fitted("y ~ a + b + log(c)", dict.fromkeys("abc", "kg"), a="Mass", b="Load (kg)")
    assert list(names.coefficients(fit, units=True).values())[1:] == ["Mass (kg)", "Load (kg)", "log(c)"]


def test_taking_a_column_copies_no_labels():
    table = read(b"x,y\n1,2\n3,5\n4,4\n", "a.csv").table
    table = prepare(table, Preparation((Label("x", "Dose", "mg"), Rename("x", "dose"))))
    for each in (table, fitted("y ~ a", a="Pay").rows.table):
        assert all(each["y"].attrs[key] is each.attrs[key] for key in ("labels", "units"))
    assert json.loads(json.dumps(table.attrs)) == pickle.loads(pickle.dumps(table)).attrs
    assert table.attrs == {"labels": {"dose": "Dose"}, "units": {"dose": "mg"}}


def test_the_librarys_tables_keep_labels_of_their_own(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1 kg,2\n3 kg,5\n4 kg,4\n")
    for table in (example("prestige"), read_table(path)):
        before, other = copy.deepcopy(table.attrs), table.copy()
        other.attrs["units"]["new"] = "m"
        assert table.attrs == before and "new" not in before["units"]
