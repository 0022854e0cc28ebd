# R's answers for all subsets, the bootstrap, robustness and shares. Run from this folder: Rscript selection.R
suppressMessages({library(leaps); library(boot); library(MASS); library(quantreg); library(jsonlite)})
set.seed(11)
diabetes <- read.csv("../../data/diabetes.csv")
cheddar <- read.csv("../../data/cheddar.csv")
prestige <- read.csv("../../data/prestige.csv", na.strings = c("NA", ""))
loo <- function(m) {
  w <- if (is.null(weights(m))) rep(1, nobs(m)) else weights(m)
  sqrt(weighted.mean((resid(m) / (1 - hatvalues(m)))^2, w))
}

best <- summary(regsubsets(progression ~ ., diabetes, nvmax = 10, weights = diabetes$age))
terms <- lapply(1:10, function(k) names(which(best$which[k, -1])))
fits <- lapply(terms, function(t) lm(reformulate(t, "progression"), diabetes, weights = age))
subsets <- list(terms = lapply(terms, I), rss = best$rss, cp = best$cp, loo_error = sapply(fits, loo),
                rsquared_adj = sapply(fits, function(m) summary(m)$adj.r.squared),
                aic = sapply(fits, function(m) extractAIC(m)[2]),
                bic = sapply(fits, function(m) extractAIC(m, k = log(442))[2]))

# Each resample's counts are kept, one digit a row, so that the very same resamples can be fitted again.
f <- taste ~ Acetic + H2S + Lactic
b <- boot(cheddar, function(d, w) coef(lm.wfit(model.matrix(f, d), d$taste, c(w))), 120, stype = "w")
ends <- sapply(1:4, function(k) {
  ci <- boot.ci(b, 0.8, c("perc", "bca"), k, L = empinf(b, type = "inf", index = k, eps = 1e-6))
  c(sd(b$t[, k]), ci$percent[4:5], ci$bca[4:5])
})
bootstrap <- list(counts = apply(boot.array(b), 1, paste, collapse = ""), table = t(ends))

f <- prestige ~ education + income + women
m <- lm(f, prestige)
row <- function(m) unname(c(coef(m)["income"], confint(m)["income", ]))
influential <- order(-cooks.distance(m))[1:2]
robustness <- list(
  huber = unname(summary(rlm(f, prestige, acc = 1e-12, maxit = 200))$coefficients["income", 1:2]),
  median = unname(coef(rq(f, data = prestige))["income"]), influential = influential,
  without = row(lm(f, prestige[-influential, ])), women = row(update(m, . ~ . - women)))

common <- prestige[!is.na(prestige$type), ]
pair <- list(lm(f, common), lm(prestige ~ log(income) + type, common))
comparison <- list(aic = sapply(pair, AIC), bic = sapply(pair, BIC), loo_error = sapply(pair, loo))

# LMG by its definition: sequential sums of squares, averaged over the orders with the interaction after its terms.
labels <- c("education", "women", "type", "education:type")
orders <- Filter(function(o) !anyDuplicated(o) && match(4, o) > max(match(c(1, 3), o)),
                 asplit(as.matrix(expand.grid(1:4, 1:4, 1:4, 1:4)), 1))
r2 <- function(k) summary(lm(reformulate(c("1", labels[k]), "prestige"), common))$r.squared
shares <- rowMeans(sapply(orders, function(o) diff(sapply(0:4, function(k) r2(o[seq_len(k)])))[order(o)]))

write_json(list(subsets = subsets, bootstrap = bootstrap, robustness = robustness, comparison = comparison,
                shares = shares), "selection.json", digits = I(12), auto_unbox = TRUE)
