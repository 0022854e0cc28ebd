"""Numbers and names as people read them."""

import math
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..formula.syntax import Expression
from ..model.fit import Fit
from ..model.hypothesis import FTest
from ..model.rows import account

BLANK = "–"
ENOUGH_CLUSTERS = 30
YEARS = 1500, 2200
_CURRENCY_SIGN = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₺]")
# What XML forbids, and so Word, Excel and SVG.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fixed(value: float, spec: str) -> str:
    """`format`, with a true minus sign, a dash for NaN, and no negative zero."""
    if math.isnan(value):
        return BLANK
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = format(value, spec)
    zero = text.startswith("-") and not text.strip("-0.,%")
    return text[zero:].replace("-", "−")


def number(value: float, digits: int = 4) -> str:
    """About this many significant digits, and never fewer than the whole part has."""
    if not math.isfinite(value) or value == 0:
        return fixed(value, ".0f")
    if not 1e-5 <= abs(value) < 1e12:
        return fixed(value, f".{digits - 1}e")
    return fixed(value, f",.{_decimals(value, digits)}f")


def short(value: float, digits: int = 3) -> str:
    """For a sentence: `number` without zeros at the end."""
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def observed(values: Iterable[float], digits: int = 6) -> list[str]:
    """Values of one variable, for a sentence, a tick or a tooltip."""
    known = list(values)
    comma = "" if are_years(known) else ","
    return [short(value, digits).replace(",", comma) for value in known]


def datum(value: object, digits: int = 6) -> str:
    """One value of a variable, of any kind."""
    return observed([value], digits)[0] if isinstance(value, float) else str(value)


def are_years(values: Iterable[float]) -> bool:
    """Whether they could be, and so take no comma."""
    return all(YEARS[0] <= value <= YEARS[1] for value in values)


def column(values: Iterable[float], digits: int = 4) -> list[str]:
    """Numbers with the same decimals, so that they line up. One too small to show three digits takes more."""
    array = np.array(list(values), dtype=float)
    sizes = np.abs(array[np.isfinite(array) & (array != 0)])
    ordinary = sizes[(sizes >= 1e-5) & (sizes < 1e12)]
    decimals = 0
    if len(ordinary) and (ordinary % 1).any():
        # Past four decimals, the largest does not grow long for the sake of the smallest.
        most = min(_decimals(ordinary.max(), digits + 3), max(4, _decimals(ordinary.max(), digits + 1)))
        decimals = min(_decimals(ordinary.min(), digits), most, 7)
    huge = 1e6 if (sizes >= 1e12).any() else math.inf  # beside one with an exponent, other long ones take one too

    def cell(value: float) -> str:
        if abs(value) >= huge:
            return fixed(value, f".{digits - 1}e")
        tiny = abs(value) < 10.0 ** (2 - decimals) and value % 1
        return number(value, 3) if tiny else fixed(value, f",.{decimals}f")

    return list(map(cell, array))


def alike(frame: pd.DataFrame, errors: Iterable[float]) -> dict[str, str]:
    """One format for columns in the same unit, as precise as the least of their `errors` deserves.

    There is none where that would make the largest number too long to read.
    """
    least, largest = min((each for each in errors if each > 0), default=0), frame.abs().max().max()
    if not (least >= 1e-5 and largest < min(1e12, 1e7 * least) and math.isfinite(least)):
        return {}
    return dict.fromkeys(frame, f",.{_decimals(least, 4 if 0.1 <= least < 100 else 3)}f")


def _decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - int(f"{value:.{digits - 1}e}".split("e")[1]))


def precise_to(scale: float) -> str:
    """A format that shows three digits of a number of this size."""
    return f",.{max(0, 2 - math.floor(math.log10(scale)))}f" if 1e-5 < scale < 1e12 else ".4g"


def tex(value: float) -> str:
    return rf"\text{{{number(value)}}}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, ".3f")


def p_phrase(p: float) -> str:
    return "p < 0.001" if p < 0.001 else "p > 0.999" if p > 0.999 else f"p = {p_value(p)}"


def percent(part: float) -> str:
    """To one decimal, but never rounded to none or all."""
    if 0 < part < 0.0005 or 0.9995 <= part < 1:
        return "under 0.1%" if part < 0.5 else "over 99.9%"
    return fixed(part, ".1%").replace(".0%", "%")


def level(fit: Fit) -> str:
    return f"{100 * fit.inference.level:g}%"


def interval(fit: Fit) -> dict[str, str]:
    """The headings of an estimate and its interval."""
    return {"estimate": "Estimate", "lower": f"{level(fit)} from", "upper": "to"}


def alpha(fit: Fit) -> float:
    """The size of a test that goes with the confidence level."""
    return round(1 - fit.inference.level, 10)


def size(fit: Fit) -> str:
    return f"{100 * alpha(fit):g}%"


def weighted(fit: Fit) -> str:
    """To go before a noun."""
    return "weighted " * (fit.model.weights is not None)


def share(fit: Fit) -> str:
    """R², in words."""
    return f"{percent(fit.rsquared)} of the {weighted(fit)}variation in {fit.design.formula.response.label}"


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def shape(rows: int, columns: int) -> str:
    return f"{count(rows, 'row')} and {count(columns, 'column')}"


def f_phrase(test: FTest) -> str:
    return f"F = {number(test.fvalue)} on {test.df_num:,} and {test.df_denom:,} df, {p_phrase(test.pvalue)}"


def writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)


def unit(table: pd.DataFrame, variable: str | Expression) -> str:
    """A transformed variable has none."""
    if isinstance(variable, Expression):
        return unit(table, variable.head) if variable.kind == "name" else ""
    return str(table.attrs.get("units", {}).get(variable, ""))


def titled(table: pd.DataFrame, variable: str | Expression) -> str:
    """An axis title: a column's name with its unit, or a transformed variable's label."""
    if isinstance(variable, Expression) and variable.kind != "name":
        return variable.label
    name = variable if isinstance(variable, str) else variable.head
    own = unit(table, name)
    return name if not own or name.endswith((f"_{own}", f"({own})")) else f"{name} ({own})"


def formula(fit: Fit) -> str:
    """The formula with names as they are, without backticks."""
    terms = ["0"] * (not fit.design.formula.intercept) + fit.terms
    return f"{fit.design.formula.response.label} ~ {' + '.join(terms) or '1'}"


def conditions(fit: Fit, filtered: int = 0) -> list[str]:
    """The rows, and whatever else is not the default: what every result on a page depends on."""
    parts = [account(fit.rows) + (f"; {filtered:,} more filtered out" if filtered else "")]
    if fit.model.weights is not None:
        parts.append(f"weighted by {fit.model.weights}")
    if fit.inference.robust:
        parts.append(fit.covariance.description)
    if clusters := few_clusters(fit):
        parts.append(f"only {clusters} clusters, too few to trust the p-values")
    return parts


def few_clusters(fit: Fit) -> int:
    """How many clusters the errors rest on, if that is too few; otherwise 0."""
    clusters = 0 if fit.inference.cluster is None else int(fit.rows.groups(fit.inference.cluster).max()) + 1
    return clusters if clusters < ENOUGH_CLUSTERS else 0


def with_unit(text: str, unit: str) -> str:
    """A number with its unit where readers expect it: −$5, 12%, 12 kg."""
    if _CURRENCY_SIGN.fullmatch(unit):
        return re.sub("^[−-]?", lambda sign: sign[0] + unit, text)
    return text + unit if unit in ("", "%", "°") else f"{text} {unit}"
