"""The Validation screen in R."""

from collections.abc import Iterator

from ...formula import syntax
from ..brief import Brief
from ..predict.forecast import target
from ..predict.r_lines import undone
from ..r_code import RANDOM, REFIT, NotInRError, Script, literal, matrices
from ..selection.r_lines import MOST_LISTED, every_subset, searching
from .dependence import Dependence
from .options import Options
from .plan import Plan, as_number, is_wide
from .shrinkage import search


def _unit(r: Script, dependence: Dependence) -> str:
    """Each row's group or the rank of its time, from 1."""
    if not (name := dependence.column):
        return "unit <- seq_len(nobs(fit))"
    column = f"d${r.column(name)}"
    return f"unit <- match({column}, sort(unique({column})))"


def _folds(r: Script, plan: Plan) -> Iterator[str]:
    """`folds`: for each, which rows to `train` on and to `test`."""
    yield f"set.seed({plan.seed})"
    if plan.way == "cut":
        yield f"held <- d${r.column(str(plan.dependence.time))} >= {literal(as_number(plan.cut))}"
        yield "folds <- list(list(train = held %in% FALSE, test = held %in% TRUE))"
        return
    yield _unit(r, plan.dependence)
    if plan.dependence.time is not None:
        yield f"""# Each stretch of the later half is predicted from those before it.
times <- max(unit, na.rm = TRUE)
count <- min({2 * plan.count}, times)
part <- ((unit - 1) * count) %/% times
first <- max(count %/% 2, min(2, count - 1))
folds <- lapply(first:(count - 1), function(k) list(train = part %in% 0:(k - 1), test = part %in% k))"""
    elif plan.way == "random":
        yield f"{RANDOM}\nheld <- unit %in% sample(max(unit), max(1, round({plan.share} * max(unit))))"
        yield "folds <- list(list(train = !held, test = held))"
    else:
        yield f"{RANDOM}\npart <- (sample(max(unit)) %% {plan.count})[unit]"
        yield "folds <- lapply(unique(part), function(k) list(train = part != k, test = part == k))"


def _can_shrink(r: Script) -> bool:
    return r.fit.design.formula.intercept and len(r.fit.places) > 2  # glmnet needs two columns


def held_out(r: Script, brief: Brief) -> Iterator[str]:
    fit, options = r.fit, Options(brief.settings, r.fit)
    plan, response = options.plan, fit.design.formula.response
    if plan.way == "file":
        yield "# A second file is not among the script's data, so the data itself is split here."
    plan.folds(fit)  # it may refuse
    yield from _folds(r, plan)
    yield from matrices(fit)
    yield REFIT
    methods = {} if is_wide(fit) else {"least_squares": "predict(model, new)"}
    if methods and fit.terms:
        yield from searching(r, plan.search)
        methods["stepwise"] = "predict(select(model), new)"
        if len(fit.terms) <= MOST_LISTED // 2:
            yield from every_subset(r, plan.search.keep)
            score = "BIC" if plan.search.criterion == "bic" else "AIC"
            yield f"""best <- function(full) {{
  models <- lapply(formulas, function(formula) update(full, formula))
  models[[which.min(sapply(models, {score}))]]
}}"""
            methods["best_subset"] = "predict(best(model), new)"
    if _can_shrink(r):
        yield """# glmnet chooses its penalties on random folds and a grid of its own, so these two differ a little.
columns <- model.matrix(fit)[, -1]
shrunk <- function(alpha, train, test) drop(predict(s = "lambda.min", newx = columns[test, , drop = FALSE],
  glmnet::cv.glmnet(columns[train, ], y[train], weights = w[train], alpha = alpha, grouped = FALSE)))"""
        methods |= {"ridge": "shrunk(0, train, test)", "lasso": "shrunk(1, train, test)"}
    back, actual = undone(fit, "predicted"), "y"
    if back:
        actual = f"d${r.value(syntax.name(response.columns[0]))}"
    elif target(fit) != response:
        yield "# These errors are on the scale of the formula's response. The app's are in the units of its column."
    listed = "".join(f"\n    {name} = {code}," for name, code in methods.items())
    yield f"""actual <- {actual}
held_out <- do.call(rbind, lapply(folds, function(fold) {{
  train <- fold$train
  test <- fold$test
  for (name in names(fit$xlevels)) test <- test & d[[name]] %in% d[train, name]  # no level may be new
  if (!any(test)) return(NULL)
  model <- refit(d[train, , drop = FALSE])
  new <- d[test, , drop = FALSE]
  predicted <- cbind({listed.removesuffix(",")})
  cbind(row = which(test), {back or "predicted"}, mean = weighted.mean(actual[train], w[train]))
}}))
rows <- held_out[, "row"]
misses <- actual[rows] - held_out[, -1, drop = FALSE]
mse <- apply(misses^2, 2, weighted.mean, w[rows])
(errors <- cbind(rmse = sqrt(mse), mae = apply(abs(misses), 2, weighted.mean, w[rows]),
  r_squared = 1 - mse / mse[["mean"]]))"""


def shrinkage(r: Script, brief: Brief) -> Iterator[str]:
    fit, options = r.fit, Options(brief.settings, r.fit)
    method = options.method.value
    penalty = options.penalty(search(fit, method, options.dependence, options.seed.value)).value
    if not _can_shrink(r):
        raise NotInRError("glmnet needs at least two columns beside the intercept.")
    yield from matrices(fit)
    yield f"penalty <- {literal(penalty)}  # as set in the app, or chosen on its folds"
    if method == "ridge":
        yield "# That is on the scale of MASS::lm.ridge, which takes no weights. This is glmnet's."
        yield "penalty <- penalty * sqrt(weighted.mean((y - weighted.mean(y, w))^2, w)) / nobs(fit)"
    arguments = f"model.matrix(fit)[, -1], y, weights = w, alpha = {int(method == 'lasso')}"
    yield f"""(shrunk <- as.matrix(coef(glmnet::glmnet({arguments},
  lambda = penalty, thresh = 1e-16, maxit = 1e7))))
plot(glmnet::glmnet({arguments}), xvar = "lambda")"""
