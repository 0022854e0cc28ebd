# R's answers for tests/model and tests/stats. Run from this folder: Rscript models.R
# A number on the command line asks for that many generated formulas and selections, for a wider search.
suppressMessages({library(car); library(lmtest); library(sandwich); library(emmeans); library(jsonlite)})
count <- as.integer(c(commandArgs(TRUE), 40)[1])
set.seed(7)

n <- 72
d <- data.frame(x = round(rnorm(n, 5, 2), 2), u = round(runif(n, 1, 9), 2), k = sample(c(2, 5, 10), n, TRUE),
                g = sample(c("a", "b", "c"), n, TRUE), h = sample(c("p", "q"), n, TRUE),
                f = sample(c("s", "t", "v", "w"), n, TRUE), flag = runif(n) < 0.4,
                team = rep(1:18, 4), w = round(runif(n, 0.2, 4), 1))
d$z <- round(0.6 * d$x + rnorm(n), 2)
d$total <- round(d$x + d$z, 2)
d$`odd name` <- round(rnorm(n), 2)
d$gap <- replace(round(rnorm(n), 2), c(3, 17, 40), NA)
d$w0 <- replace(d$w, c(5, 6, 50), 0)
d$cell <- ifelse(d$g == "c", "p", d$h)  # crossed with g, it leaves one cell empty
d$y <- round(with(d, 2 + 0.5 * x - 0.3 * z + (g == "b") * (1 + 0.3 * x) + 0.6 * (h == "q") + rnorm(n) * u / 3), 2)
write.csv(d, "models.csv", row.names = FALSE)

labels_of <- function(model) I(attr(terms(model), "term.labels"))
plain <- function(values) I(as.vector(as.matrix(values)))

# Formulas: each column of the model matrix is held as its product with sin(1), sin(2), ...
atoms <- c("x", "z", "g", "h", "f", "flag", "factor(k)", "log(u)", "poly(u, 2)", "I(x^2)", "`odd name`", "scale(z)")
random_side <- function(depth) {
  if (depth == 0 || runif(1) < 0.15) return(sample(atoms, 1))
  sign <- sample(c(" + ", " * ", ":", "/", " - ", "^"), 1, prob = c(5, 2, 3, 1, 1, 1))
  if (sign == "^") return(sprintf("(%s + %s)^%d", random_side(depth - 1), random_side(depth - 1), sample(2:3, 1)))
  sides <- replicate(2, sprintf(sample(c("%s", "(%s)"), 1), random_side(depth - 1)))
  paste0(sides[1], sign, sides[2])
}
matrix_case <- function(text) {
  x <- model.matrix(as.formula(text), d)
  list(formula = text, terms = labels_of(as.formula(text)), names = I(colnames(x)), sums = plain(sin(1:n) %*% x))
}
formulas <- lapply(paste("y ~", c(
  "1", "g:h", "0 + g:h", "0 + x:g + h", "0 + x:g + x:h", "0 + x + x:g + g:h", "g + g:h", "g/h/x", "(g + h)/x",
  "x:z + x:g", "g:h + g:h:flag", "(x + g + h)^2 - g:h", "h:g + g + h", "x - 1 + 1", "-1 + g + h", "x - 0",
  "poly(x, 2) * g", "poly(x, 3, raw = TRUE)", "I(x * z/2 - -u^2) + sqrt(u) + exp(-x) + log10(u)")), matrix_case)
while (length(formulas) < 19 + count) {
  case <- matrix_case(paste0("y ~ ", random_side(sample(2:3, 1)), sample(c("", " - 1", " + 0"), 1, prob = c(4, 1, 1))))
  if (length(case$terms) && length(case$names) <= max(16, count / 10)) formulas <- c(formulas, list(case))
}

# Fits. Rows with zero weight are removed first, because sandwich would count them.
fit_of <- function(case, formula = case$formula, ...) {
  rows <- d[setdiff(1:n, case$exclude), ]
  rows$weight <- if (is.null(case$weights)) 1 else rows[[case$weights]]
  rows <- rows[rows$weight > 0 & complete.cases(rows[all.vars(as.formula(case$formula))]), ]
  for (name in names(case$reference)) rows[[name]] <- relevel(factor(rows[[name]]), case$reference[[name]])
  do.call(lm, list(as.formula(formula), rows, weights = rows$weight, ...))
}
vcov_of <- function(m, kind) switch(kind,
  classical = vcov(m, complete = FALSE),
  cluster = vcovCL(m, cluster = d[rownames(m$model), "team"]),
  HAC = NeweyWest(m, lag = 3, prewhite = FALSE),
  vcovHC(m, kind))
wald <- function(m, v, l, target = 0) {
  away <- l %*% na.omit(coef(m)) - target
  drop(t(away) %*% solve(l %*% v %*% t(l), away)) / nrow(l)
}
inference_of <- function(kind, case) {
  m <- fit_of(case)
  v <- vcov_of(m, kind)
  df <- if (kind == "cluster") 17 else m$df.residual
  term <- m$assign[!is.na(coef(m))]
  table <- coeftest(m, v, df = df)[rownames(v), ]
  r <- qr.R(m$qr)[1:m$rank, 1:m$rank]
  out <- list(df = df, bse = plain(table[, 2]), p = plain(table[, 4]),
              lower = plain(coefci(m, vcov. = v, df = df, level = 0.9)[rownames(v), 1]),
              overall = wald(m, v, diag(m$rank)[term > 0, , drop = FALSE]),
              anova1 = plain(sapply(unique(term[term > 0]), function(k) wald(m, v, r[term == k, , drop = FALSE]))))
  if (kind == "classical") out$anova1 <- plain(na.omit(anova(m)$F))
  if (kind == "classical" || !anyNA(coef(m))) {
    two <- if (kind == "classical") Anova(m) else Anova(m, vcov. = v)
    out$anova2 <- plain(two[labels_of(m), grep("^F", names(two))])
  }
  if (anyNA(coef(m))) return(out)
  factors <- names(m$contrasts)
  coded <- fit_of(case, contrasts = if (length(factors)) sapply(factors, function(.) "contr.sum", simplify = FALSE))
  out$anova3 <- plain(Anova(coded, type = 3, vcov. = vcov_of(coded, kind))[labels_of(m), "F"])
  out$restricted <- linearHypothesis(m, c("x = 2 * z", "x + z = 0.1"), vcov. = v)$F[2]
  out$nested <- waldtest(fit_of(case, case$smaller), m, vcov = v)$F[2]
  pairs <- summary(pairs(emmeans(m, "g", vcov. = v, df = df, data = m$call$data), reverse = TRUE), infer = TRUE)
  out$pairwise <- plain(pairs[c("estimate", "SE", "p.value", "lower.CL")])
  out
}
fit_case <- function(case, kinds = "classical") {
  m <- fit_of(case)
  s <- summary(m)
  case$expect <- list(params = plain(coef(m)), nobs = nobs(m), df_resid = m$df.residual, rsquared = s$r.squared,
                      rsquared_adj = s$adj.r.squared, sigma = s$sigma, ssr = deviance(m), aic = AIC(m), bic = BIC(m))
  case$resid <- plain(head(resid(m), 4))
  if (!anyNA(coef(m)) && attr(terms(m), "intercept")) case$vif <- plain(as.matrix(suppressMessages(vif(m)))[, 1])
  case$inference <- sapply(kinds, inference_of, case, simplify = FALSE)
  case
}
kinds <- c("classical", "HC0", "HC1", "HC2", "HC3", "cluster", "HAC")
fits <- suppressMessages(list(
  fit_case(list(formula = "y ~ x + z + g * h", smaller = "y ~ x + g"), kinds),
  fit_case(list(formula = "y ~ x * g + z + gap", smaller = "y ~ x + z", weights = "w0", exclude = c(9, 17, 30),
                reference = list(g = "c")), kinds),
  fit_case(list(formula = "y ~ x * z + g + poly(u, 2) + factor(k)", smaller = "y ~ x + z + g")),
  fit_case(list(formula = "y ~ g * h * x + z", smaller = "y ~ g + h + x", weights = "w"), c("classical", "HC1")),
  fit_case(list(formula = "y ~ 0 + x + z + g + h", smaller = "y ~ 0 + x + g", weights = "w"), c("classical", "HC3")),
  fit_case(list(formula = "y ~ x + z + total + g", weights = "w"), c("classical", "HC3", "cluster")),
  fit_case(list(formula = "y ~ x + g * cell"), c("classical", "HAC"))))

# Selection
step_case <- function(formula, direction, criterion = "aic", weights = NULL, start = NULL, keep = NULL) {
  case <- list(formula = formula, weights = weights)
  lower <- paste("y ~", if (is.null(keep)) "1" else keep, if (grepl("~ 0", formula)) "- 1")
  first <- if (!is.null(start)) start else if (direction == "forward") lower else formula
  m <- fit_of(case, first)
  chosen <- step(m, list(lower = as.formula(lower), upper = as.formula(formula)), direction = direction, trace = 0,
                 k = if (criterion == "bic") log(nobs(m)) else 2)
  options <- list(direction = direction, criterion = criterion, start = start, keep = keep)
  c(Filter(length, case), list(options = Filter(length, options), terms = labels_of(chosen), scores = I(chosen$anova$AIC)))
}
steps <- list(
  step_case("y ~ x + z + total + u + g", "backward"),
  step_case("y ~ x + g * cell + u", "both"),
  step_case("y ~ 0 + x + z + u + `odd name`", "backward"),
  step_case("y ~ 0 + x + z + u + g + h", "forward"),
  step_case("y ~ x * g + z + u + f", "both", start = "y ~ u + f"),
  step_case("y ~ x * g + z + u + f", "backward", "bic", keep = "f"),
  step_case("y ~ x * g + z + u + f", "forward", keep = "u"))
for (k in seq_len(count / 2)) {
  picked <- sample(c("x", "z", "g", "h", "f", "flag", "gap", "log(u)", "factor(k)", "`odd name`"))
  formula <- sprintf("y ~ (%s)^2 + %s", paste(picked[1:3], collapse = " + "), paste(picked[4:7], collapse = " + "))
  steps <- c(steps, list(step_case(formula, c("backward", "forward", "both")[k %% 3 + 1],
                                   sample(c("aic", "aic", "bic"), 1), if (k %% 2) "w0")))
}

lines <- function(cases) paste(sapply(cases, toJSON, auto_unbox = TRUE, digits = I(12), na = "null"), collapse = ",\n")
writeLines(sprintf('{"formulas": [\n%s\n], "fits": [\n%s\n], "steps": [\n%s\n]}',
                   lines(formulas), lines(fits), lines(steps)), "models.json")
