"""The seeded tables that tasks run on, each with its model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np
import pandas as pd

SIZES = (100, 10_000, 1_000_000)


@dataclass(frozen=True)
class Data:
    label: str
    rows: int
    formula: str  # spelled so that every peer reads it
    make: Callable[[], pd.DataFrame]
    weights: str | None = None

    @lru_cache(maxsize=3)  # noqa: B019 (bounded, and there to keep tables)
    def table(self) -> pd.DataFrame:
        return self.make()


def table(rows: int, columns: int, correlation: float = 0.3, signal: float = 1.0, seed: int = 0) -> pd.DataFrame:
    """y and x1, x2, ...: equally correlated predictors, of which every other one matters."""
    rng = np.random.default_rng(seed)
    common = np.sqrt(correlation) * rng.normal(size=rows)
    data = {f"x{k + 1}": common + np.sqrt(1 - correlation) * rng.normal(size=rows) for k in range(columns)}
    return pd.DataFrame({"y": signal * sum(list(data.values())[::2]) + rng.normal(size=rows), **data})


def formula(columns: int) -> str:
    return "y ~ " + " + ".join(f"x{k + 1}" for k in range(columns))


@cache
def plain(rows: int, columns: int = 20, note: str = "", **options: float) -> Data:
    return Data(f"{rows:,} x {columns}{note}", rows, formula(columns), partial(table, rows, columns, **options))


def weak(rows: int, columns: int) -> Data:
    return plain(rows, columns, ", weak signal", correlation=0.5, signal=0.05)


def _shape(rows: int, columns: int, note: str, terms: str, added: Callable, weights: str | None = None) -> Data:
    def make() -> pd.DataFrame:
        base = table(rows, columns)
        return base.assign(**added(base, np.random.default_rng(1)))

    return Data(f"{rows:,} x {columns}, {note}", rows, formula(columns) + terms, make, weights)


def _levels(rng: np.random.Generator, levels: int, rows: int) -> pd.Categorical:
    return pd.Categorical.from_codes(rng.integers(levels, size=rows), [f"level {k:03}" for k in range(levels)])


def grouped(rows: int, levels: int, columns: int, note: str, terms: str = "") -> Data:
    return _shape(rows, columns, note, terms, lambda _, rng: {"g": _levels(rng, levels, rows)})


def gaps(rows: int) -> Data:
    def holes(base: pd.DataFrame, rng: np.random.Generator) -> dict[str, pd.Series]:
        return {name: base[name].mask(rng.random(rows) < 0.02) for name in base.columns[::4]}

    return _shape(rows, 20, "gaps in 11% of rows", "", holes)


def weighted(rows: int) -> Data:
    return _shape(rows, 20, "weights", "", lambda _, rng: {"w": rng.uniform(0.2, 5, rows)}, "w")


def years(rows: int) -> Data:
    def year(_: pd.DataFrame, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return {"year": rng.integers(1990, 2025, rows).astype(float)}

    return _shape(rows, 18, "raw years and their squares", " + year + I(year**2)", year)
