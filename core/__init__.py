"""Multiple linear regression with R's answers: `import hatmatrix.core as hm`."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name loads on first use, so that the server can start, and set its threads, before NumPy does.
_HOMES = {
    "example": ".data.examples",
    "AmbiguityError": ".data.options",
    "ReadWarning": ".data.read",
    "read_table": ".data.read",
    "HatmatrixError": ".errors",
    "compute": ".formula.compute",
    "report": ".reports.api",
    "Fit": ".model.fit",
    "dfbetas": ".model.influence",
    "lm": ".model.lm",
    "anova": ".analyses.nested.anova",
    "bootstrap": ".analyses.fit.bootstrap",
    "check_model": ".analyses.diagnostics.checks",
    "inverse_predict": ".analyses.predict.inverse",
    "means": ".analyses.effects.means",
    "slopes": ".analyses.effects.slopes",
    "johnson_neyman": ".analyses.effects.slopes",
    "mediation": ".analyses.effects.mediation",
    "stationary_point": ".analyses.effects.surface",
    "vif": ".analyses.collinearity.collinearity",
    "compare_models": ".analyses.models.comparison",
    "robustness": ".analyses.robustness.robustness",
    "rsquared_shares": ".analyses.fit.rsquared_shares",
    "stability": ".analyses.selection.stability",
    "step": ".analyses.selection.stepwise",
    "shrink": ".analyses.validation.shrinkage",
    "validate": ".analyses.validation.validation",
    "best_subsets": ".analyses.selection.subsets",
}

if TYPE_CHECKING:
    from .analyses.collinearity.collinearity import vif as vif
    from .analyses.diagnostics.checks import check_model as check_model
    from .analyses.effects.means import means as means
    from .analyses.effects.mediation import mediation as mediation
    from .analyses.effects.slopes import johnson_neyman as johnson_neyman
    from .analyses.effects.slopes import slopes as slopes
    from .analyses.effects.surface import stationary_point as stationary_point
    from .analyses.fit.bootstrap import bootstrap as bootstrap
    from .analyses.fit.rsquared_shares import rsquared_shares as rsquared_shares
    from .analyses.models.comparison import compare_models as compare_models
    from .analyses.nested.anova import anova as anova
    from .analyses.predict.inverse import inverse_predict as inverse_predict
    from .analyses.robustness.robustness import robustness as robustness
    from .analyses.selection.stability import stability as stability
    from .analyses.selection.stepwise import step as step
    from .analyses.selection.subsets import best_subsets as best_subsets
    from .analyses.validation.shrinkage import shrink as shrink
    from .analyses.validation.validation import validate as validate
    from .data.examples import example as example
    from .data.options import AmbiguityError as AmbiguityError
    from .data.read import ReadWarning as ReadWarning
    from .data.read import read_table as read_table
    from .errors import HatmatrixError as HatmatrixError
    from .formula.compute import compute as compute
    from .model.fit import Fit as Fit
    from .model.influence import dfbetas as dfbetas
    from .model.lm import lm as lm
    from .reports.api import report as report
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name], __name__), name)
        return value

    def __dir__():
        return __all__
