import pytest

from core.formula import editing
from core.formula.terms import parse

COLUMNS = ["y", "x", "z", "g", "a b", "log"]


def edited(text, change, *arguments):
    return str(change(parse(text, COLUMNS), *arguments))


@pytest.mark.parametrize(
    ("before", "change", "arguments", "after"),
    [
        ("y ~ log(x) * g + z", editing.with_predictors, (["x", "g", "a b"],), "y ~ log(x) + g + `a b` + log(x):g"),
        ("y ~ x * g", editing.with_predictors, (["x"],), "y ~ x"),
        ("y ~ 0 + x", editing.with_predictors, ([],), "y ~ 1"),
        ("y ~ x * g + z", editing.with_response, ("x",), "x ~ g + z + y"),
        ("y ~ x * g", editing.with_response, ("z",), "z ~ x + g + x:g"),
        ("y ~ x * g + x^2", editing.with_transform, ("x", "log"), "y ~ log(x) + g + I(log(x)^2) + log(x):g"),
        ("y ~ x + x^2", editing.with_transform, ("x", "factor"), "y ~ factor(x)"),
        ("log(y) ~ x", editing.with_transform, ("y", ""), "y ~ x"),
        ("y ~ center(x)", editing.with_degree, ("x", 3), "y ~ center(x) + I(center(x)^2) + I(center(x)^3)"),
        ("y ~ x + x^2 + x^3 + g:x^3", editing.with_degree, ("x", 2), "y ~ x + I(x^2)"),
        ("y ~ x * g", editing.with_interactions, ([],), "y ~ x + g"),
    ],
)
def test_a_click_changes_only_what_it_names(before, change, arguments, after):
    assert edited(before, change, *arguments) == after


def test_the_controls_read_a_typed_formula():
    formula = parse("sqrt(y) ~ log(x) + log(x)^2 + I(z + 1)", COLUMNS)
    assert [editing.transform(formula, name) for name in "yxz"] == ["sqrt", "log", None]
    assert [editing.degree(formula, name) for name in "xz"] == [2, 1]


@pytest.mark.parametrize(
    ("text", "old", "new", "after"),
    [
        ("y ~ x + xx + `x`:log(x)", "x", "a b", "y ~ `a b` + xx + `a b`:log(`a b`)"),
        ("y ~ log (log) + `a log`", "log", "w", "y ~ log (w) + `a log`"),
        ("y ~ `2` + I(x^2) + .", "2", "two", "y ~ two + I(x^2) + ."),
        ("y ~ poly(raw, 2, raw = TRUE)", "raw", "r", "y ~ poly(r, 2, raw = TRUE)"),
    ],
)
def test_a_rename_reaches_the_column_and_nothing_else(text, old, new, after):
    assert editing.with_column_renamed(text, old, new) == after
