"""R's answers from selection.R, and random models to search among."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

R = json.loads((Path(__file__).parent / "selection.json").read_text("utf-8"))
FORMULAS = [
    "y ~ a + b + c + d + e + f + u + v + w",
    "y ~ a * b + c * g + d + h + e",
    "y ~ a * g * h + poly(b, 3) + c",
    "y ~ 0 + a + b + c + d + e + f + g",
    "y ~ g + g:a + b + c + d + e + h",
]


def random_table(seed, n=70):
    """Correlated numbers a to f and u to w, factors g and h, and a weak signal."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, 9)) @ (np.eye(9) + rng.normal(size=(9, 9)) * rng.uniform(0, 1))
    data = pd.DataFrame(x, columns=list("abcdefuvw"))
    data = data.assign(g=rng.choice(list("pqr"), n), h=rng.choice(list("st"), n), weight=rng.uniform(0.5, 2, n))
    return data.assign(y=x @ rng.normal(size=9) * 0.15 + (data.g == "q") * data.a * 0.4 + rng.normal(size=n))


def noise(seed, n=50, p=30):
    values = np.random.default_rng(seed).normal(size=(n, p + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{k}" for k in range(1, p + 1))])
