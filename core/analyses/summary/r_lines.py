"""The Data summary screen in R. It describes every row, fitted or not."""

from collections.abc import Iterator

import numpy as np

from ...columns import as_numbers, kind
from ..brief import Brief
from ..r_code import Script, vector
from .options import Options
from .two_way import round_breaks

_MARGINS = {"total": "", "row": ", 1", "column": ", 2"}


def described(r: Script, brief: Brief) -> Iterator[str]:
    options, table, own = Options(brief.settings, r.fit), r.fit.rows.table, r.fit.design.formula.columns
    if measured := [r.column(name) for name in own if kind(table[name]) != "category"]:
        yield f"""(described <- t(sapply(all_rows[{vector(measured)}], function(x) c(n = sum(!is.na(x)),
  mean = mean(x, na.rm = TRUE), sd = sd(x, na.rm = TRUE), quantile(x, na.rm = TRUE)))))"""
    if factors := [r.column(name) for name in own if kind(table[name]) == "category"]:
        yield f'lapply(all_rows[{vector(factors)}], table, useNA = "ifany")'
    if len(names := options.correlated.value) > 1:
        function = "cor" if options.matrix.value == "correlation" else "cov"
        yield f'(pairwise <- {function}(all_rows[{vector(map(r.column, names))}], use = "pairwise.complete.obs"))'
    asked = options.tab.value == "two_way" or any(map(options.touched, ("down", "across", "classes", "share")))
    if asked and table.shape[1] > 1:
        down, across = (_classes(r, each.value, options.classes.value) for each in (options.down, options.across))
        yield f"(two_way <- table({down},\n  {across}))"
        if options.share.value in _MARGINS:
            yield f"100 * proportions(two_way{_MARGINS[options.share.value]})"


def _classes(r: Script, name: str, about: int) -> str:
    column, code = r.fit.rows.table[name], f"all_rows${r.column(name)}"
    if kind(column) == "category":
        return code
    values = np.asarray(as_numbers(column), dtype=float)
    values = values[np.isfinite(values)]
    if len(np.unique(values)) <= about:
        return code
    return f"cut({code}, {vector(round_breaks(values.min(), values.max(), about))}, right = FALSE)"
