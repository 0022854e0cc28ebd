import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import lm
from core.model.resampling.batched import solve_samples


def fitted(design, response):
    names = [f"x{k}" for k in range(design.shape[1])]
    return lm(f"y ~ 0 + {' + '.join(names)}", pd.DataFrame(design, columns=names).assign(y=response))


@pytest.mark.parametrize("intercept", [True, False])
def test_each_sample_agrees_with_lm_also_where_columns_are_aliased(intercept):
    rng = np.random.default_rng(1)
    designs, responses = rng.normal(size=(6, 15, 4)), rng.normal(3, size=(6, 15))
    if intercept:
        designs[..., 0] = 1
        designs[1, :, 1] += 1e6
        designs[2, :, 1] = 0.1
    designs[3, :, 2] = 0
    designs[4, :, 2] = designs[4, :, 0] - 3 * designs[4, :, 1]
    solved = solve_samples(designs, responses)
    for k, fit in enumerate(map(fitted, designs, responses)):
        assert_allclose(solved.params[k], fit.params, rtol=1e-8)
        assert_allclose(solved.rss[k], fit.ssr, rtol=1e-8)
        assert_allclose(solved.inverse[k], fit.cov_params().fillna(0) / fit.sigma**2, rtol=1e-8)
        assert solved.rank[k] == fit.rank


def test_one_design_serves_many_responses():
    rng = np.random.default_rng(2)
    design, responses = np.column_stack([np.ones(9), rng.normal(size=9)]), rng.normal(size=(3, 9))
    solved = solve_samples(design, responses)
    assert_allclose(solved.params, [fitted(design, response).params for response in responses])
    assert solved.inverse.shape == (3, 2, 2)
