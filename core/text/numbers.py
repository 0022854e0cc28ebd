"""Numbers as people read them: how many digits to show, in the reader's notation."""

import math
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .messages import tr
from .notation import BLANK as BLANK
from .notation import decimal_mark as decimal_mark
from .notation import fixed as fixed
from .notation import thousands_mark as thousands_mark
from .notation import whole as whole

YEARS = 1500, 2200
_CURRENCY_SIGN = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₺]")


def number(value: float, digits: int = 4) -> str:
    """About this many significant digits, and never fewer than the whole part has."""
    if not math.isfinite(value) or value == 0:
        return fixed(value, ".0f")
    if not 1e-5 <= abs(value) < 1e12:
        return fixed(value, f".{digits - 1}e")
    return fixed(value, f",.{_decimals(value, digits)}f")


def short(value: float, digits: int = 3) -> str:
    """For a sentence: `number` without zeros at the end."""
    text, mark = number(value, digits), decimal_mark()
    return text.rstrip("0").rstrip(mark) if mark in text and "e" not in text else text


def observed(values: Iterable[float], digits: int = 6) -> list[str]:
    """Values of one variable, for a sentence, a tick or a tooltip."""
    known = list(values)
    texts = [short(value, digits) for value in known]
    return [text.replace(thousands_mark(), "") for text in texts] if are_years(known) else texts


def datum(value: object, digits: int = 6) -> str:
    """One value of a variable, of any kind."""
    return observed([value], digits)[0] if isinstance(value, float) else str(value)


def are_years(values: Iterable[float]) -> bool:
    """Whether they could be, and so take no thousands mark."""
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
    return f"< {fixed(0.001, '.3f')}" if p < 0.001 else fixed(p, ".3f")


def p_phrase(p: float) -> str:
    return f"p {p_value(p)}" if p < 0.001 else f"p > {p_value(0.999)}" if p > 0.999 else f"p = {p_value(p)}"


def percent(part: float) -> str:
    """To one decimal, but never rounded to none or all."""
    if 0 < part < 0.0005:
        return tr("under {percent}", percent=fixed(0.001, ".1%"))
    if 0.9995 <= part < 1:
        return tr("over {percent}", percent=fixed(0.999, ".1%"))
    return exact_percent(part, 1)


def exact_percent(part: float, decimals: int = 4) -> str:
    """Without zeros at the end, as for a confidence level: 95%, 99.5%."""
    needed = len(f"{part:.{decimals}%}".partition(".")[2].rstrip("0%"))
    return fixed(part, f".{needed}%")


def with_unit(text: str, unit: str) -> str:
    """A number with its unit where readers expect it: −$5, 12%, 12 kg."""
    if _CURRENCY_SIGN.fullmatch(unit):
        return re.sub("^[−-]?", lambda sign: sign[0] + unit, text)
    return text + unit if unit in ("", "%", "°") else f"{text} {unit}"
