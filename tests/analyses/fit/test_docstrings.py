import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["fit.bootstrap", "fit.rsquared_shares", "models.comparison", "robustness.robustness"])
def test_the_example_runs(name):
    failed, tried = doctest.testmod(import_module(f"core.analyses.{name}"))
    assert tried and not failed
