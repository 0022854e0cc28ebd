# Run from the top of the checkout: Rscript tests/reference/lessons.R
cheddar <- read.csv("data/cheddar.csv")

algebra <- function(fit) {
  x <- model.matrix(fit) * sqrt(weights(fit))
  y <- model.response(model.frame(fit)) * sqrt(weights(fit))
  list(
    x = unname(x[1:3, ]), y = unname(y[1:3]), xx = unname(crossprod(x)), xy = c(crossprod(x, y)),
    inverse = unname(solve(crossprod(x))), b = unname(coef(fit)), rss = deviance(fit)
  )
}
w <- cheddar$Acetic
centre <- function(v) v - weighted.mean(v, w)
standardise <- function(v) centre(v) / sqrt(sum(w * centre(v)^2) / (length(v) - 1))
raw <- lm(taste ~ H2S + Lactic, cheddar, weights = w)

samples <- lapply(1:3, function(k) {
  fit <- lm(taste ~ H2S, cheddar[10 * k - 9:0, ])
  list(
    slope = coef(fit)[[2]], intercept = coef(fit)[[1]], classical = sqrt(vcov(fit)[2, 2]),
    hc3 = sqrt(sandwich::vcovHC(fit, "HC3")[2, 2]), margin = diff(confint(fit)[2, ])[[1]] / 2
  )
})

answers <- list(
  raw = algebra(raw),
  centred = algebra(lm(taste ~ centre(H2S) + centre(Lactic), cheddar, weights = w)),
  standardised = algebra(lm(standardise(taste) ~ standardise(H2S) + standardise(Lactic), cheddar, weights = w)),
  hat = tcrossprod(qr.Q(raw$qr))[1:3, 1:3],
  inverse_correlations = unname(solve(cov.wt(cheddar[c("taste", "H2S", "Lactic")], w, cor = TRUE)$cor)),
  samples = samples
)
jsonlite::write_json(answers, "tests/reference/lessons.json", digits = NA, auto_unbox = TRUE)
