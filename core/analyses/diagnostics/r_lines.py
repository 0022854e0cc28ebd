"""The Diagnostics screen in R."""

from collections.abc import Iterator

from ...formula.functions import has_derived
from ..brief import Brief
from ..r_code import Script, f_test, matrices, vector
from . import curvature
from .checks import MOST_FOR_SHAPIRO
from .lack_of_fit import lack_of_fit
from .options import Options


def checks(r: Script, brief: Brief) -> Iterator[str]:
    fit, options = r.fit, Options(brief.settings, r.fit)
    fit.require_residuals()
    yield "plot(fit)"
    yield """measures <- data.frame(leverage = hatvalues(fit), studentized = rstudent(fit),
  cooks_distance = cooks.distance(fit), dffits = dffits(fit))
head(measures[order(-measures$cooks_distance), ], 10)
head(dfbetas(fit)[order(-measures$cooks_distance), , drop = FALSE], 10)
(outlier <- car::outlierTest(fit))"""
    yield from matrices(fit)
    yield "plain <- lm(I(sqrt(w) * y) ~ 0 + I(sqrt(w) * X))  # for tests that take no weights and no aliased columns"
    yield "e <- resid(plain)\nf <- fitted(plain)"
    yield from _linearity(r)
    yield """
# Constant variance
(ncv <- car::ncvTest(fit))
(breusch_pagan <- lmtest::bptest(plain, ~ ., data = data.frame(sqrt(w) * X)))
(white <- lmtest::bptest(plain, ~ f + I(f^2), data = data.frame(f)))

# Normality"""
    if 3 <= fit.nobs <= MOST_FOR_SHAPIRO:
        yield "(shapiro <- shapiro.test(e))"
    yield """moment <- function(k) mean((e - mean(e))^k) / mean((e - mean(e))^2)^(k / 2)
jarque_bera <- length(e) / 6 * (moment(3)^2 + (moment(4) - 3)^2 / 4)
c(jarque_bera = jarque_bera, p = pchisq(jarque_bera, 2, lower.tail = FALSE))

# Independence, in the order of the rows
(durbin_watson <- lmtest::dwtest(plain, iterations = 500))
(breusch_godfrey <- lmtest::bgtest(plain))"""
    if fit.df_model and (options.tab.value == "predictors" or options.touched("added")) and (added := options.added):
        yield f"car::avPlot(fit, {r.coefficient(fit.design.names.index(added.value))})"


def _linearity(r: Script) -> Iterator[str]:
    fit = r.fit
    yield "\n# Linearity. The F of one added column is the square of the app's t."
    yield f_test(fit)
    yield "adding <- function(added) f_test(fit, update(fit, . ~ . + added, data = cbind(d, added = I(added))))"
    centred = "scale({})" if fit.design.formula.intercept else "({})"
    powers = [
        f"with(d, adding({centred.format(r.value(curvature.inner(bend.variable)))}^{bend.power}))"
        for bend in curvature.bends(fit)
        if bend.variable and bend.test.df_num
    ]
    if powers:
        yield "(curvature <- rbind(\n  " + ",\n  ".join(powers) + "))"
    yield """tukey <- adding(fitted(fit)^2)[["F"]]
c(tukey = sqrt(tukey), p = pchisq(tukey, 1, lower.tail = FALSE))
(reset <- adding(cbind(f^2, f^3) / sqrt(w)))"""
    if lack_of_fit(fit).fvalue >= 0:
        formula = fit.design.formula
        factors = {each.label: each for each in fit.design.variables.factors if not has_derived(each)}
        columns = (r.variable(factors[name]) if name in factors else r.column(name) for name in formula.predictors)
        yield "# Lack of fit, against the means of the rows that share all their predictors' values"
        yield f"cells <- factor(do.call(paste, lapply(d[{vector(columns)}], function(x) match(x, x))))"
        yield "(lack_of_fit <- anova(lm(y ~ 0 + X, weights = w), lm(y ~ cells, weights = w)))"
