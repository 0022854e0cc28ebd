# R's answers for tests/analyses/effects, on the table of models.R. Run from this folder: Rscript effects.R
suppressMessages({library(emmeans); library(sandwich); library(jsonlite)})
d <- read.csv("models.csv", stringsAsFactors = TRUE)
d$dose <- as.numeric(d$flag)
around <- function(v) mean(v) + c(-1, 0, 1) * sd(v)

answer <- function(call, formula, column, by = NULL, at = list(), weights = NULL, kind = "classical") {
  m <- do.call(lm, list(as.formula(formula), quote(d), weights = if (!is.null(weights)) as.name(weights)))
  errors <- switch(kind, classical = list(), HC3 = list(vcov. = vcovHC(m, "HC3")),
                   cluster = list(vcov. = vcovCL(m, d$team), df = 17))
  values <- at
  for (name in setdiff(by, names(at))) if (length(unique(d[[name]])) > 4) values[[name]] <- around(d[[name]])
  shown <- c(if (call == "means") column, rev(by))
  specs <- if (length(shown)) shown else ~1
  grid <- if (call == "means") list(emmeans, m, specs) else list(emtrends, m, specs, var = column, delta.var = 1e-7)
  found <- as.data.frame(suppressMessages(do.call(grid[[1]], c(grid[-1], list(at = values, data = d), errors))))
  table <- found[match("SE", names(found)) + c(-1, 0, 2, 3)]
  list(call = call, formula = formula, column = column, by = I(as.character(by)), at = if (length(at)) at,
       weights = weights, kind = kind, table = unname(as.matrix(table)))
}

questions <- list(
  list("slopes", "y ~ x * z + g", "x", "z"),
  list("slopes", "y ~ log(u) * g + x", "u", "g"),
  list("slopes", "y ~ log(u) * g + x", "log(u)", "g"),
  list("slopes", "y ~ x * log(u)", "x", "u", list(u = c(2, 7))),
  list("slopes", "y ~ (x + I(x^2)) * h", "x", "h", list(x = 3)),
  list("slopes", "y ~ x + I(x^2) + z", "x", "x"),
  list("slopes", "y ~ poly(x, 3) * z", "x", "z"),
  list("slopes", "y ~ x * z * g", "x", c("g", "z")),
  list("slopes", "y ~ x * z * g", "x", "z"),
  list("slopes", "y ~ x * g * dose", "x"),
  list("slopes", "y ~ x * g * cell", "x", "g"),
  list("means", "y ~ log(u) + g * h", "g"),
  list("means", "log(u) ~ g * (x + I(x^2))", "g", "x"),
  list("means", "y ~ x * g * h", "g", "h", list(x = 7)),
  list("means", "y ~ 0 + g * dose + factor(k)", "g"),
  list("means", "y ~ g * cell + x", "g")
)
settings <- list(list(), list(weights = "w"), list(kind = "HC3"), list(weights = "w", kind = "cluster"))
cases <- list()
for (question in questions) for (setting in settings) {
  # The smallest cells of these have rows of leverage one, or aliased columns, which sandwich does not take.
  if (!is.null(setting$kind) && grepl("cell|g \\* dose$", question[[2]])) next
  cases[[length(cases) + 1]] <- do.call(answer, c(question, setting))
}
write_json(cases, "effects.json", auto_unbox = TRUE, digits = 11, null = "null", na = "null")
