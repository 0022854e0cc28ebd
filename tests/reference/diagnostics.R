# Writes diagnostics.json. Run from the root of the checkout: Rscript tests/reference/diagnostics.R
suppressMessages({library(car); library(lmtest); library(sandwich); library(MASS); library(jsonlite)})

pair <- function(test) unname(c(test$statistic, test$p.value))
added <- function(m, d, z, vcov = stats::vcov) {
  d$z <- z
  larger <- do.call(lm, list(update(formula(m), . ~ . + z), d, weights = weights(m)))
  unname(coeftest(larger, vcov)["z", 3:4])
}

answers <- function(example, formula, curved, weights = NULL) {
  d <- read.csv(file.path("data", paste0(example, ".csv")), na.strings = c("", "NA"))
  d <- d[complete.cases(d[all.vars(as.formula(formula))]), ]
  rownames(d) <- NULL
  w <- if (is.null(weights)) NULL else d[[weights]]
  m <- do.call(lm, list(as.formula(formula), d, weights = w))
  # lmtest ignores weights, so it gets the model with each row times the root of its weight.
  root <- if (is.null(w)) 1 else sqrt(w)
  X <- model.matrix(m) * root
  y <- model.response(model.frame(m)) * root
  plain <- if (is.null(w)) m else lm(y ~ 0 + X)
  f <- fitted(plain)
  ncv <- ncvTest(m)
  outlier <- outlierTest(m, cutoff = Inf, n.max = 1)
  # With weights or without an intercept, car's shortcut is not the t of the added square, so that is refitted.
  usual <- is.null(w) && attr(terms(m), "intercept")
  tukey <- if (usual) car:::tukeyNonaddTest(m)[[1]] else added(m, d, fitted(m)^2)[1]
  tests <- list(
    tukey = c(tukey, 2 * pnorm(-abs(tukey))), reset = pair(resettest(plain)), ncv = c(ncv$ChiSquare, ncv$p),
    breusch_pagan = pair(if (usual) bptest(m) else bptest(plain, ~ X)),
    white = pair(bptest(plain, ~ f + I(f^2))), shapiro = pair(shapiro.test(resid(plain))),
    durbin_watson = pair(dwtest(plain, iterations = 200)), breusch_godfrey = pair(bgtest(plain)),
    outlier = unname(c(outlier$rstudent, min(1, outlier$bonf.p)))
  )
  x <- d[[curved]]
  tests[[paste0("curvature[", curved, "]")]] <- if (usual) unname(car:::residCurvTest.lm(m, curved)) else added(m, d, x^2)
  rows <- c(1, 7, nrow(d))
  pdf(NULL)
  list(
    example = example, formula = formula, weights = weights, curved = curved, tests = tests, places = rows - 1,
    curvature_hc3 = added(m, d, x^2, function(m) vcovHC(m, "HC3")),
    dffits = unname(dffits(m)[rows]), dfbetas = unname(dfbetas(m)[rows, ]),
    added_variable = unname(avPlot(m, curved, id = FALSE)[rows, ] * rep_len(root, nrow(d))[rows]),
    component_residual = unname(resid(m)[rows] + coef(m)[[curved]] * (x - mean(x))[rows]),
    box_cox = boxcox(lm(formula(m), d, y = TRUE), lambda = c(-2, -1, -0.5, 0, 0.5, 1, 2), plotit = FALSE)$y
  )
}

cases <- list(
  answers("wire_bond", "pull_strength ~ wire_length + die_height", "wire_length"),
  answers("prestige", "prestige ~ education + log(income) + type", "education"),
  answers("penguins", "body_mass_g ~ flipper_length_mm + species * sex", "flipper_length_mm"),
  answers("cheddar", "taste ~ 0 + H2S + Lactic", "H2S"),
  answers("cheddar", "taste ~ H2S + Lactic", "H2S", "Acetic"),
  answers("diabetes", "progression ~ bmi + bp", "bmi", "age")
)

d <- read.csv("data/wire_bond.csv")
new <- data.frame(wire_length = 8, die_height = 275)
m <- lm(pull_strength ~ wire_length + die_height, d)
weighted <- lm(pull_strength ~ wire_length, d, weights = die_height)
bounds <- function(...) c(suppressWarnings(predict(...))[1, ], use.names = FALSE)
predictions <- list(
  confidence = bounds(m, new, interval = "confidence"), prediction = bounds(m, new, interval = "prediction"),
  logged = exp(bounds(update(m, log(.) ~ .), new, interval = "prediction")),
  unit_weight = bounds(weighted, new, interval = "prediction"),
  own_weight = bounds(weighted, new, interval = "prediction", weights = ~die_height),
  fitted_weight = bounds(weighted, interval = "prediction")
)
write_json(list(cases = cases, predictions = predictions), "tests/reference/diagnostics.json",
           digits = I(13), auto_unbox = TRUE, null = "null")
