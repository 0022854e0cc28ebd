"""Computed columns, against the same in pandas."""

from collections.abc import Callable, Iterator
from functools import partial

import hatmatrix.core as hm
import numpy as np
import pandas as pd

from .harness import Python, Task
from .tables import Data, table

ITEMS = ["x1", "x2", "x3", "x4"]


def _panel(rows: int) -> pd.DataFrame:
    """Firms over ten years, in no order, with gaps in the items."""
    base, rng = table(rows, 4), np.random.default_rng(1)
    firm, year = np.divmod(rng.permutation(rows), 10)
    return base.assign(firm=firm, year=year, **{name: base[name].mask(rng.random(rows) < 0.05) for name in ITEMS})


def _scale(d: pd.DataFrame) -> pd.Series:
    items = d[ITEMS].assign(x2=6 - d["x2"])
    return items.mean(axis=1).where(items.count(axis=1) >= 3)


def _lag(d: pd.DataFrame) -> pd.Series:
    later = d[["firm", "year", "y"]].assign(year=d["year"] + 1)
    return d[["firm", "year"]].merge(later, how="left", on=["firm", "year"], validate="1:1")["y"]


COLUMNS: dict[str, tuple[str, Callable[[pd.DataFrame], pd.Series]]] = {
    "arithmetic": ("log(abs(y) + 1) / x1^2", lambda d: np.log(d["y"].abs() + 1) / d["x1"] ** 2),
    "condition": ("ifelse(y > 0 & year < 5, x1, 0)", lambda d: d["x1"].where((d["y"] > 0) & (d["year"] < 5), 0)),
    "scale": ("row_mean(x1, 6 - x2, x3, x4, at_least = 3)", _scale),
    "group mean": ("y - mean(y, by = firm)", lambda d: d["y"] - d.groupby("firm")["y"].transform("mean")),
    "lag": ("lag(y, by = firm, time = year)", _lag),
}


def _tasks() -> Iterator[Task]:
    for rows in 10_000, 1_000_000:
        data = Data(f"{rows:,} x 7, a panel", rows, "y ~ x1", partial(_panel, rows))
        for name, (text, by_hand) in COLUMNS.items():
            ours = Python(partial(hm.compute, text=text))
            yield Task(f"computed column: {name}", data, ours, {"pandas": Python(by_hand)}, {"pandas": 1})


TASKS = list(_tasks())
