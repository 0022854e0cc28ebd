"""The controls of the Data summary screen."""

from dataclasses import dataclass
from itertools import islice

from ...columns import is_identifier, is_measured
from ...display.names import choices_of
from ...model.fit import Fit
from ...model.remembered import remembered
from ...model.rows import one_column
from ...options import Bounded, OneOf, Option, Record, Several
from ...text import later, tr, trc
from .views import VARIABLES_A_PAGE, rows_a_page

TABS = {
    "variables": later("Variables"),
    "data": later("Data"),
    "two_way": later("Two-way table"),
    "correlation": later("Correlation and covariance"),
}
SHARES = {
    "counts": later("Counts"),
    "total": later("% of all"),
    "row": later("% of row"),
    "column": later("% of column"),
}
MATRICES = {"correlation": later("Correlation"), "covariance": later("Covariance")}
_USUAL_CORRELATED, _MOST_CORRELATED = 12, 40


@dataclass(frozen=True)
class Options(Record):
    page = "summary"
    fit: Fit

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS)

    @property
    def variables(self) -> OneOf[int]:
        return self.one_of("variables", tr("Columns"), _pages(self.fit.rows.table.shape[1], VARIABLES_A_PAGE))

    @property
    def rows(self) -> OneOf[int]:
        table = self.fit.rows.table
        return self.one_of("rows", tr("Rows"), _pages(len(table), rows_a_page(table)))

    @property
    def sort(self) -> OneOf[str | None]:
        keys: dict[str | None, str] = {None: tr("Row number"), **choices_of(self.fit, _model_first(self.fit))}
        return self.one_of("sort", tr("Sort all by"), keys)

    @property
    def descending(self) -> Option[bool]:
        return self.flag("descending", tr("Largest first"))

    @property
    def down(self) -> OneOf[str]:
        return self.one_of("down", tr("Down"), choices_of(self.fit, _model_first(self.fit)))

    @property
    def across(self) -> OneOf[str]:
        down = self.down.value
        return self.one_of(
            "across",
            trc("a cross table's columns", "Across"),
            choices_of(self.fit, [name for name in _model_first(self.fit) if name != down]),
        )

    @property
    def classes(self) -> Bounded[int]:
        # Translators: roughly how many intervals a numeric variable is cut into.
        return self.number("classes", tr("Classes, about"), 5, 2, 20)

    @property
    def share(self) -> OneOf[str]:
        return self.one_of("share", tr("Show"), SHARES)

    @property
    def matrix(self) -> OneOf[str]:
        return self.one_of("matrix", tr("Matrix"), MATRICES)

    @property
    def correlated(self) -> Several[str]:
        measured, usual = _correlatable(self.fit)
        return self.several("correlated", tr("Variables"), choices_of(self.fit, measured), usual, _MOST_CORRELATED)


def _pages(total: int, size: int) -> dict[int, str]:
    """Each page's first place, with its wording."""
    starts = range(0, total, size)
    return {start: tr("{low} to {high}", low=start + 1, high=min(start + size, total)) for start in starts}


def _model_first(fit: Fit) -> list[str]:
    """Every column, led by the model's, so that those are the defaults."""
    return list(dict.fromkeys([*fit.design.formula.columns, *fit.rows.table.columns]))


@remembered
def _correlatable(fit: Fit) -> tuple[list[str], list[str]]:
    """The measured columns, and those to start with: none from outside the model that only numbers the rows."""
    table, own = fit.rows.table, fit.design.formula.columns
    measured = dict.fromkeys(name for name, column in table.items() if is_measured(column))
    ordered = (name for name in _model_first(fit) if name in measured)
    usual = (name for name in ordered if name in own or not is_identifier(one_column(table, name)))
    return list(measured), list(islice(usual, _USUAL_CORRELATED))
