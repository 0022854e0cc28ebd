# Rscript tests/reference/thesis.R > tests/reference/thesis.json
set.seed(1)
n <- 120
d <- data.frame(a = round(rnorm(n, 10, 2), 2), b = round(rnorm(n), 2), w = round(runif(n, 1, 3), 2),
                sex = sample(c("f", "m"), n, TRUE), school = sprintf("s%02d", rep(1:12, 10)))
d$y <- round(0.5 * d$a - 0.4 * d$b + rep(rnorm(12), 10) + rnorm(n), 2)
x <- with(d, cbind(y, a, b, sex == "m"))
steps <- list(lm(y ~ 1, d), lm(y ~ a, d), lm(y ~ a + b + sex, d))
change <- function(k) unlist(anova(steps[[k]], steps[[k + 1]])[2, c("F", "Pr(>F)")], use.names = FALSE)
within <- function(w) {
  less <- function(v) v - ave(v * w, d$school) / ave(w, d$school)
  summary(lm(less(d$y) ~ 0 + less(d$a) + less(d$b), weights = w))$r.squared
}
# Three blocks, all on the rows that the last one can use. `test` compares two of them.
gaps <- within.data.frame(d, { b[c(3, 40, 77)] <- NA; sex[c(8, 9)] <- NA; w[15] <- NA })
blocks <- function(test, weighted = FALSE) {
  rows <- na.omit(if (weighted) gaps else gaps[names(gaps) != "w"])
  if (!weighted) rows$w <- 1
  fits <- lapply(c("1", "a", "a + b + sex", "a * b + sex"), function(terms) lm(paste("y ~", terms), rows, weights = w))
  share <- diff(sapply(fits, function(m) summary(m)$r.squared))
  lapply(1:3, function(k) c(share[k], test(fits[[k]], fits[[k + 1]], rows)))
}
classical <- function(small, big, rows) with(anova(small, big), c(Df[2], Res.Df[2], F[2], `Pr(>F)`[2]))
wald <- function(vcov, df = function(big) big$df.residual) function(small, big, rows) {
  found <- lmtest::waldtest(small, big, vcov = vcov(big, rows))
  c(found$Df[2], df(big), found$F[2], pf(found$F[2], found$Df[2], df(big), lower.tail = FALSE))
}
hc3 <- wald(function(m, rows) sandwich::vcovHC(m, "HC3"))
clustered <- wald(function(m, rows) sandwich::vcovCL(m, rows$school, "HC1"), function(big) 11)
cat(jsonlite::toJSON(list(
  data = d, mean = colMeans(x), sd = apply(x, 2, sd), r = cor(x), p = cor.test(d$y, d$b)$p.value,
  weighted_r = cov.wt(x, d$w, cor = TRUE)$cor, weighted_p = coef(summary(lm(y ~ b, d, weights = w)))[2, 4],
  rsquared = sapply(steps[-1], function(m) summary(m)$r.squared), change = lapply(1:2, change),
  first = coef(steps[[2]]), last = coef(summary(steps[[3]])), interval = confint(steps[[3]]),
  overall = summary(steps[[3]])$fstatistic, beta = coef(lm(scale(y) ~ scale(a) + scale(b) + sex, d)),
  blocks = lapply(list(classical = classical, HC3 = hc3, cluster = clustered),
                  function(test) list(blocks(test), blocks(test, TRUE))),
  within = c(within(rep(1, n)), within(d$w)),
  school = drop1(lm(y ~ school + a, d), test = "F")["school", "F value"]
), digits = 12, auto_unbox = TRUE, dataframe = "columns"))
