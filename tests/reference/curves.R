# R's answers for lack of fit, inverse prediction and a yes/no response. Run it in this folder: Rscript curves.R
library(sandwich)
set.seed(17)

lab <- data.frame(conc = rep(c(1, 2, 5, 10, 20, 50, 100), each = 6), batch = c("a", "b"))
lab$area <- round((5 + 40 * lab$conc - 0.05 * lab$conc^2) * (1 + rnorm(42, sd = 0.03)), 2)
lab$w <- 1 / lab$conc^2

lack <- function(formula, weights = NULL) {
  cells <- interaction(lab[all.vars(formula)[-1]], drop = TRUE)
  environment(formula) <- environment()
  test <- anova(lm(formula, lab, weights = weights), lm(area ~ cells, lab, weights = weights))
  c(test$F[2], test$Df[2], test$`Pr(>F)`[2])
}

inverse <- function(formula, y, weighted = FALSE, readings = 1) {
  environment(formula) <- environment()
  fit <- lm(formula, lab, weights = if (weighted) w)
  band <- function(x) {
    predict(fit, data.frame(conc = x, batch = "b"), interval = "prediction", weights = readings / x^(2 * weighted))
  }
  sapply(c(1, 3, 2), function(k) uniroot(function(x) band(x)[k] - y, c(0.01, 150), tol = 1e-13)$root)
}

exam <- data.frame(hours = round(runif(150, 0.5, 12), 1), group = c("a", "b", "c"), school = rep(1:30, each = 5))
exam$passed <- ifelse(runif(150) < plogis(-3.5 + 0.6 * exam$hours + (exam$group == "b")), "yes", "no")
linear <- lm(passed == "yes" ~ hours + group, exam)
logit <- glm(passed == "yes" ~ hours + group, binomial, exam, control = list(epsilon = 1e-14))
X <- model.matrix(logit)
slope <- function(b) mean(dlogis(X %*% b)) * b[2]
difference <- function(b) mean(plogis(b[1] + b[2] * exam$hours + b[3]) - plogis(b[1] + b[2] * exam$hours))
average <- function(effect, V) {
  b <- coef(logit)
  gradient <- apply(1e-6 * diag(4), 1, function(step) (effect(b + step) - effect(b - step)) / 2e-6)
  unname(effect(b) + c(0, -1, 1) * qnorm(0.975) * sqrt(c(gradient %*% V %*% gradient)))
}

jsonlite::write_json(list(
  lab = lab, exam = exam,
  lack = list(line = lack(area ~ conc), weighted = lack(area ~ conc, lab$w), two = lack(area ~ poly(conc, 2) + batch)),
  inverse = list(
    line = inverse(area ~ conc, 1500), weighted = inverse(area ~ conc, 300, TRUE),
    readings = inverse(area ~ conc, 1500, readings = 3), square = inverse(area ~ poly(conc, 2) + batch, 1500),
    logs = inverse(log(area) ~ log(conc), 3), spline = inverse(area ~ splines::ns(conc, df = 3), 1500)
  ),
  linear = list(params = coef(linear), hc3 = sqrt(diag(vcovHC(linear)))),
  logistic = list(
    far = predict(logit, data.frame(hours = 12, group = "b"), type = "response"),
    slope = average(slope, vcov(logit)), difference = average(difference, vcov(logit)),
    robust = average(slope, sandwich(logit))
  )
), "curves.json", digits = I(15), dataframe = "columns")
