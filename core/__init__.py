"""Multiple linear regression with R's answers: `import hatmatrix.core as hm`."""

from .data.examples import example
from .data.read import read_table
from .errors import HatmatrixError
from .model.fit import Fit
from .model.influence import dfbetas
from .model.lm import lm
from .stats.anova import anova
from .stats.checks import check_model
from .stats.collinearity import vif
from .stats.stepwise import step

__all__ = ["Fit", "HatmatrixError", "anova", "check_model", "dfbetas", "example", "lm", "read_table", "step", "vif"]
