"""The controls of the Validation screen."""

from dataclasses import dataclass
from datetime import timedelta
from math import floor

import numpy as np

from ...columns import kind
from ...display.names import choices_of
from ...model.fit import Fit
from ...model.remembered import remembered
from ...model.resampling.folds import FOLDS
from ...options import Bounded, OneOf, Option, Record
from ...text import later, numbers, tr
from ..selection.options import Options as StepwiseOptions
from .dependence import ROW_ORDER, Dependence, ties, usual_dependence
from .plan import EPOCH, Plan, is_wide
from .shrinkage import Shrinkage
from .validation import MEAN, Contest
from .views.names import NAMES, name_of

TABS = {"compare": later("Held-out error"), "shrinkage": later("Shrinkage")}
# Translators: these are ways to hold rows out.
WAYS = {
    "folds": later("In folds"),
    "random": later("At random"),
    "group": later("By group"),
    "time": later("In time order"),
    "cut": later("From a cut"),
    "file": later("A second file"),
}
_SAMPLE = 5000


@remembered
def _columns(fit: Fit) -> tuple[list[str], list[str]]:
    """Those that could group the rows, and those that could order them, likeliest first. No group has gaps."""
    rows, groups, orders = fit.rows, dict[str, tuple[bool, ...]](), dict[str, tuple[bool, ...]]()
    for name in rows.table.columns.difference(fit.design.formula.response.columns, sort=False):
        column = rows.column(name)
        distinct, own = column.iloc[:: 1 + len(column) // _SAMPLE].nunique(), kind(column)
        if distinct < 2:
            continue
        if distinct < min(len(column), _SAMPLE) and not column.hasnans:
            groups[name] = name in fit.design.formula.predictors, own != "category"
        if own != "category":
            years = numbers.are_years([column.min(), column.max()] if own == "number" else [])
            orders[name] = own != "date", not years, column.hasnans
    return sorted(groups, key=groups.__getitem__), sorted(orders, key=orders.__getitem__)


@dataclass(frozen=True)
class Options(Record):
    page = "validation"
    fit: Fit

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS, "shrinkage" if is_wide(self.fit) else None)

    @property
    def way(self) -> OneOf[str]:
        groups, orders = _columns(self.fit)
        ways = {way: name for way, name in WAYS.items() if {"group": groups, "cut": orders}.get(way, True)}
        return self.one_of(
            "way", tr("Hold rows out"), ways, None if usual_dependence(self.fit).time is None else "time"
        )

    @property
    def column(self) -> OneOf[str] | None:
        """The one that this way goes by."""
        way, usual, (groups, orders) = self.way.value, usual_dependence(self.fit), _columns(self.fit)
        if way == "group":
            return self.one_of("group", tr("Column"), choices_of(self.fit, groups), usual.group)
        if way not in ("time", "cut"):
            return None
        choices = choices_of(self.fit, orders)
        time = next((each.time for each in ties(self.fit) if each.time is not None), None)
        if way == "time":
            return self.one_of("time", tr("Column"), {ROW_ORDER: tr("Row order")} | choices, time)
        return self.one_of("cut_column", tr("Column"), choices, time)

    @property
    def count(self) -> Bounded[int]:
        return self.number("folds", tr("Folds"), FOLDS, 2, 20)

    @property
    def share(self) -> Bounded[int]:
        return self.number("share", tr("Held out (%)"), 25, 1, 90)

    @property
    def cut(self) -> Bounded[float] | Option[str]:
        """By default, about a quarter of the rows lie from it on."""
        column = self.column
        assert column
        name, label, rows = column.value, tr("Held out from"), self.fit.rows
        values = rows.numbers(name)[rows.used]
        usual = float(np.quantile(values[values > np.nanmin(values)], 0.75, method="lower"))
        if kind(rows.table[name]) == "date":
            return self.text(f"cut.{name}", label, (EPOCH + timedelta(floor(usual))).isoformat())
        return self.number(f"cut.{name}", label, usual)

    @property
    def seed(self) -> Bounded[int]:
        return self.number("seed", tr("Seed"), 0, 0, 10**6)

    @property
    def dependence(self) -> Dependence:
        way, usual = self.way.value, usual_dependence(self.fit)
        if column := self.column:
            return Dependence(group=column.value) if way == "group" else Dependence(time=column.value)
        return usual if way == "file" else Dependence(group=usual.group)

    @property
    def plan(self) -> Plan:
        """Terms are chosen as the Stepwise AIC screen is set."""
        way, search = self.way.value, StepwiseOptions(self.settings, self.fit).search
        cut = self.cut.value if way == "cut" else 0.0
        return Plan(way, self.dependence, self.count.value, self.share.value / 100, cut, self.seed.value, search)

    def plotted(self, found: Contest) -> OneOf[str]:
        """Ids are places among the candidates."""
        names = {str(place): name_of(each) for place, each in enumerate(found.predicted) if each != MEAN}
        return self.one_of("plotted", tr("Actual against predicted"), names)

    @property
    def method(self) -> OneOf[str]:
        return self.one_of("method", tr("Method"), {method: NAMES[method] for method in ("ridge", "lasso")})

    def penalty(self, found: Shrinkage) -> OneOf[float]:
        stops = {float(each): numbers.short(each) for each in found.path.index[::-1]}
        return self.one_of(f"penalty.{found.method}", tr("Penalty"), stops, found.penalty)
