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
    "report": ".export.saving",
    "Fit": ".model.fit",
    "dfbetas": ".model.influence",
    "lm": ".model.lm",
    "anova": ".stats.anova",
    "bootstrap": ".stats.bootstrap",
    "check_model": ".stats.checks",
    "vif": ".stats.collinearity",
    "compare_models": ".stats.comparison",
    "robustness": ".stats.robustness",
    "rsquared_shares": ".stats.shares",
    "stability": ".stats.stability",
    "step": ".stats.stepwise",
    "best_subsets": ".stats.subsets",
}

if TYPE_CHECKING:
    from .data.examples import example as example
    from .data.options import AmbiguityError as AmbiguityError
    from .data.read import ReadWarning as ReadWarning
    from .data.read import read_table as read_table
    from .errors import HatmatrixError as HatmatrixError
    from .export.saving import report as report
    from .model.fit import Fit as Fit
    from .model.influence import dfbetas as dfbetas
    from .model.lm import lm as lm
    from .stats.anova import anova as anova
    from .stats.bootstrap import bootstrap as bootstrap
    from .stats.checks import check_model as check_model
    from .stats.collinearity import vif as vif
    from .stats.comparison import compare_models as compare_models
    from .stats.robustness import robustness as robustness
    from .stats.shares import rsquared_shares as rsquared_shares
    from .stats.stability import stability as stability
    from .stats.stepwise import step as step
    from .stats.subsets import best_subsets as best_subsets
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name], __name__), name)
        return value

    def __dir__():
        return __all__
