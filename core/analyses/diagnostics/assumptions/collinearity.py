"""The predictors overlap little. This has no test: the VIFs decide."""

from collections import Counter
from collections.abc import Iterator

from ....display.blocks import Block, Finding, Note
from ....display.names import labels_of
from ....errors import HatmatrixError
from ....formula import editing
from ....model.fit import Fit
from ....text import later, listing, tr
from ...collinearity.collinearity import vif
from ...collinearity.views import collinearity
from ...effects import effects
from .record import Assumption, Judgement, Remedy, with_formula


def _verdict(fit: Fit, judgement: Judgement) -> Finding:
    if not fit.df_model:
        return Finding(tr("There are no predictors to overlap."))
    if len(fit.terms) == 1 and not fit.aliased:
        return Finding(collinearity.worst_overlap(fit), "good")
    grade = collinearity.verdict(fit).verdict
    return Finding(str(collinearity.GRADES[grade]), grade)


def _size(fit: Fit, judgement: Judgement) -> str:
    return collinearity.worst_overlap(fit) if fit.df_model else ""


def _plot(fit: Fit, judgement: Judgement, height: int) -> Iterator[Block]:
    if fit.df_model and not fit.aliased:
        yield collinearity.bars(fit, vif(fit).nlargest(5, "se_factor"))
        yield Note(tr("Ideally no bar reaches 5. Overlap widens intervals, but is no reason to drop a variable."))


def _remedies(fit: Fit, judgement: Judgement) -> Iterator[Remedy]:
    """Centring of columns that overlap with their own powers or interactions, provided that the fit stays the same."""
    formula, factors = fit.design.formula, effects.factor_columns(fit)
    uses = Counter(name for term in formula.terms for name in term.columns if name not in factors)
    columns = [name for name, count in uses.items() if count > 1 and editing.transform(formula, name) == ""]
    if not columns:
        return
    for name in columns:
        formula = editing.with_transform(formula, name, "center")
    try:
        centred = fit.update(str(formula))
    except HatmatrixError:
        return
    if abs(centred.ssr - fit.ssr) <= 1e-8 * fit.ssr:
        yield with_formula(fit, tr("Centre {names}", names=listing(labels_of(fit, columns), 3)), formula)


ASSUMPTION = Assumption(later("Collinearity"), later("collinearity"), None, _verdict, _size, _plot, _remedies)
