"""Made-up data whose truth is known, for the lessons. The same seed gives the same draw."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..analyses.selection.stepwise import Selection, step
from ..columns import Array
from ..errors import HatmatrixError
from ..model.lm import lm
from ..model.resampling.batched import solve_samples
from ..text import tr

HIDDEN_PLANE = np.array([2.0, 3.0, -3.0])
WOBBLE_ROWS, WOBBLE_NOISE = 30, 1.3
WOBBLE_SLOPES = np.array([1.0, 1.0])
NEW_ROWS = 1000


def correlated(n: int, correlation: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Two columns of z-scores whose sample correlation is exactly this."""
    basis = np.linalg.qr(np.c_[np.ones(n), rng.uniform(size=(n, 2))])[0]
    first, other = np.sqrt(n - 1) * basis[:, 1:].T
    return first, correlation * first + np.sqrt(1 - correlation**2) * other


def _two_predictors(n: int, correlation: float, rng: np.random.Generator) -> Array:
    if abs(correlation) >= 1:
        raise HatmatrixError(
            tr(
                "At a correlation of 1 the two predictors are the same column. Every plane through the points' line "
                "fits equally well, so the two slopes cannot be told apart. Lower the correlation."
            )
        )
    return np.column_stack(correlated(n, correlation, rng))


class Planes(NamedTuple):
    """Many responses on the same two predictors, and a row of results for each."""

    x: Array
    y: Array
    params: Array
    errors: Array
    fvalues: Array
    vif: float

    @property
    def f_power(self) -> float:
        """The share of samples in which F is significant at 5%."""
        return float(np.mean(special.fdtrc(2, len(self.x) - 3, self.fvalues) < 0.05))

    @property
    def t_power(self) -> float:
        """The same for one slope's t."""
        return float(np.mean(np.abs(self.params / self.errors)[:, 1:] > special.stdtrit(len(self.x) - 3, 0.975)))

    def prediction_error(self, x1: float, x2: float) -> float:
        """The root mean squared distance of the fitted planes from the true one at this point."""
        return float(np.sqrt(np.mean((self.params @ [1, x1, x2] - WOBBLE_SLOPES @ [x1, x2]) ** 2)))


def wobbling_planes(correlation: float, seed: int, count: int = 1000) -> Planes:
    """Samples from y = x1 + x2 + noise."""
    rng, n = np.random.default_rng(seed), WOBBLE_ROWS
    x = _two_predictors(n, correlation, rng)
    y = x @ WOBBLE_SLOPES + WOBBLE_NOISE * rng.normal(size=(count, n))
    params, rss, inverse = solve_samples(np.c_[np.ones(n), x], y)
    variance = rss / (n - 3)
    errors = np.sqrt(variance[:, None] * np.diag(inverse[0]))
    return Planes(x, y, params, errors, (n * y.var(axis=1) - rss) / 2 / variance, float(inverse[0, 1, 1] * (n - 1)))


def hidden_plane(correlation: float, noise: float, seed: int, n: int = 80) -> pd.DataFrame:
    """Y = 2 + 3 X1 - 3 X2 + noise."""
    rng = np.random.default_rng(seed)
    x = _two_predictors(n, correlation, rng)
    y = np.c_[np.ones(n), x] @ HIDDEN_PLANE + noise * rng.normal(size=n)
    return pd.DataFrame({"X1": x[:, 0], "X2": x[:, 1], "Y": y})


def lurking(correlation: float, seed: int, each: int = 20) -> tuple[Array, Array, Array]:
    """x; z, with three values in turn; and y = -0.5 x + 1.1 z + noise. x and z are z-scores with this correlation."""
    rng = np.random.default_rng(seed)
    z, other = np.repeat([-1.0, 0.0, 1.0], each), rng.uniform(size=(3, each))
    other = (other - other.mean(axis=1, keepdims=True)).ravel()
    z, other = z / z.std(ddof=1), other / other.std(ddof=1)
    x = correlation * z + np.sqrt(1 - correlation**2) * other
    return x, z, -0.5 * x + 1.1 * z + 0.15 * rng.normal(size=len(z))


class NoiseSearch(NamedTuple):
    selection: Selection
    new_response: Array
    new_predictions: Array
    new_rsquared: float  # against predicting the first sample's mean, so it can be negative


def search_noise(rows: int, candidates: int, criterion: str, seed: int) -> NoiseSearch:
    """Stepwise selection among predictors that are independent of the response, then a trial on new rows."""
    if rows < candidates + 2:
        raise HatmatrixError(
            tr(
                "All the candidates together fit these rows exactly, which leaves no error to judge by. "
                "Use at least {rows} rows, or fewer candidates.",
                rows=candidates + 2,
            )
        )
    names = ["y", *(f"x{k + 1}" for k in range(candidates))]
    # A column at a time, so that one more candidate leaves the others as they were.
    noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(names), 2 * NEW_ROWS)).T, columns=names)
    old, new = noise.iloc[:rows], noise.iloc[-NEW_ROWS:]
    selection = step(lm("y ~ .", old), "both", criterion)
    response, predictions = new["y"].to_numpy(), selection.fit.predict(new)["fit"].to_numpy()
    rsquared = 1 - np.sum((response - predictions) ** 2) / np.sum((response - old["y"].mean()) ** 2)
    return NoiseSearch(selection, response, predictions, float(rsquared))
