"""Multiple linear regression with R's answers: `import hatmatrix.core as hm`."""

from .data.examples import example
from .data.options import AmbiguityError
from .data.read import ReadWarning, read_table
from .errors import HatmatrixError
from .export.saving import report
from .model.fit import Fit
from .model.influence import dfbetas
from .model.lm import lm
from .stats.anova import anova
from .stats.bootstrap import bootstrap
from .stats.checks import check_model
from .stats.collinearity import vif
from .stats.comparison import compare_models
from .stats.robustness import robustness
from .stats.shares import rsquared_shares
from .stats.stability import stability
from .stats.stepwise import step
from .stats.subsets import best_subsets

__all__ = [
    "AmbiguityError",
    "Fit",
    "HatmatrixError",
    "ReadWarning",
    "anova",
    "best_subsets",
    "bootstrap",
    "check_model",
    "compare_models",
    "dfbetas",
    "example",
    "lm",
    "read_table",
    "report",
    "robustness",
    "rsquared_shares",
    "stability",
    "step",
    "vif",
]
