"""The R script: the lines that read the data and fit the model, then those of each section."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...analyses.brief import Brief, Section
from ...analyses.r_code import NotInRError, comment, error_df, vector
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...text import language
from ..data_table import DataTable
from ..templates import render
from .r_names import RNames, rounded, tolerance
from .scripts import script_context

_NEED_ROOM = ("effects", "slopes", "means", "surface", "predict", "robustness", "validation")
_PACKAGES = re.compile(r"\b(boot|car|emmeans|glmnet|leaps|lmtest|MASS|quantreg|sandwich)::")


def r_script(
    fit: Fit, data: DataTable, notes: Sequence[str] = (), sections: Iterable[Section] = (), brief: Brief | None = None
) -> str:
    """It is in English, but reads what the user typed on each page in the language of the moment."""
    r = RNames(fit, data)
    model = r.lm(fit)
    written = [(each.title, "\n".join(_lines(r, each, brief or Brief()))) for each in sections]
    robust = r.sandwich(fit, "model") if fit.inference.robust else ""
    code = "\n".join([robust, *(lines for _, lines in written)])
    with language.speaking(language.ENGLISH):
        return render(
            "scripts/analysis.R",
            script_context(fit, data, notes),
            r=r,
            model=model,
            robust=robust,
            df=error_df(fit, "fit"),
            tolerance=tolerance(fit),
            rounded=[fit.design.formula.labels[term] for term in rounded(fit)],
            sections=[(str(title), lines) for title, lines in written if lines],
            packages=vector(sorted({*_PACKAGES.findall(code), *["lmtest"] * bool(robust)})),
            all_rows="all_rows" in code,
            vector=vector,
        )


def _lines(r: RNames, section: Section, brief: Brief) -> Iterator[str]:
    if section.id in _NEED_ROOM and tolerance(r.fit):
        yield "# R's functions for this would take the model for singular. Centre its large predictors first."
        return
    try:
        yield from section.r_lines(r, brief)
    except NotInRError as error:
        yield comment(str(error))
    except HatmatrixError:
        yield "# The app has no more results here for this model and these options. Its page says why."
