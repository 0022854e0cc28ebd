import doctest
from importlib import import_module
from itertools import product

import numpy as np
import pytest

import core as hm
from core.analyses.selection.rules import Marginality
from tests.reference.selection import random_table


@pytest.mark.parametrize("keep", [(), ("a:b",)])
def test_a_move_is_open_exactly_when_every_interaction_keeps_its_parts(keep):
    fit = hm.lm("y ~ a * b * c", random_table(0))
    parts = [frozenset(label.split(":")) for label in fit.terms]

    def is_sound(model):
        present = {each for each, inside in zip(parts, model, strict=True) if inside}
        needed = [*present, *(frozenset(label.split(":")) for label in keep)]
        return all(lower in present for term in needed for lower in parts if lower <= term)

    marginality, models = Marginality(fit, keep), np.array(list(product([False, True], repeat=7)))
    sound = np.array(list(map(is_sound, models)))
    assert (marginality.holds(models) == sound).all()
    want = [[is_sound(model ^ flip) for flip in np.eye(7, dtype=bool)] for model in models[sound]]
    assert marginality.movable(models[sound]).tolist() == want
    assert [marginality.movable(model).tolist() for model in models[sound]] == want


@pytest.mark.parametrize("module", ["stepwise", "subsets", "stability"])
def test_the_examples_in_docstrings_run(module):
    failed, tried = doctest.testmod(import_module(f"core.analyses.selection.{module}"))
    assert tried and not failed
