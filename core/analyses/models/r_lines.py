"""The Table of models screen in R."""

from collections.abc import Iterator

from ..brief import Brief
from ..nested.options import Options as NestedOptions
from ..nested.r_lines import hierarchy
from ..r_code import NotInRError, Script, comment, level, matrices, tests
from .correlations import MOST_VARIABLES, described
from .views.saved import refitted


def saved_models(r: Script, brief: Brief) -> Iterator[str]:
    fits, groups = refitted(r.fit, brief.saved)[0], dict[object, list[str]]()
    for number, (title, fit) in enumerate(fits.items(), 1):
        name = f"model_{number}"
        yield comment(title or "The current model")
        try:
            yield f"{name} <- {r.lm(fit)}"
        except NotInRError as error:
            yield comment(str(error))
            continue
        yield f"(tests_{number} <- {tests(r, fit, name)})\nconfint(tests_{number}, {level(fit)})"
        groups.setdefault((fit.design.formula.response, fit.model.weights), []).append(name)
    yield """# Only models of one response and weights are compared, by AIC and BIC on the rows that they share.
compare <- function(...) {
  models <- list(...)
  common <- Reduce(intersect, lapply(models, function(model) names(resid(model))))
  t(sapply(models, function(model) {
    shared <- update(model, data = all_rows[common, , drop = FALSE])
    c(n = nobs(model), r_squared = summary(model)$r.squared, adjusted = summary(model)$adj.r.squared,
      sigma = sigma(model), aic = AIC(shared), bic = BIC(shared))
  }))
}"""
    for number, names in enumerate(groups.values(), 1):
        yield f"(scores_{number} <- compare({', '.join(f'{name} = {name}' for name in names)}))"


def for_a_thesis(r: Script, brief: Brief) -> Iterator[str]:
    fit = r.fit
    columns = [
        r.value(variable) if which is None else f"as.numeric({r.variable(variable)}) - 1"
        for variable, which in described(fit)[:MOST_VARIABLES]
    ]
    yield from matrices(fit)
    yield f"""# Means, SDs and correlations
moments <- cov.wt(with(d, cbind({", ".join(columns)}, deparse.level = 2)), w, cor = TRUE, method = "ML")
n <- nobs(fit)
(descriptives <- with(moments, cbind(mean = center, sd = sqrt(diag(cov) * n / (n - 1)), cor)))
(p_values <- with(moments, 2 * pt(-abs(cor) * sqrt((n - 2) / pmax(1 - cor^2, 0)), n - 2)))"""
    if fit.terms and fit.ssr:
        yield "\n# Hierarchical regression"
        yield from hierarchy(r, NestedOptions(brief.settings, fit))
        yield f"lapply(models, function(model) {tests(r, fit, 'model')})"
