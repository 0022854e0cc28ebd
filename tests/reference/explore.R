# R's answers for the Explore screens, on models.csv. Run from this folder: Rscript explore.R
suppressMessages({library(sandwich); library(jsonlite)})
d <- read.csv("models.csv")
plain <- function(values) unname(as.matrix(values))
some <- d[c("y", "x", "gap", "u")]

# The fit is y ~ x + log(u) + z + g, weighted by w, without rows 1 and 2, at the 90% level.
kept <- d[-(1:2), ]
bands <- function(model, new) {
  mean <- predict(model, new, interval = "confidence", level = 0.9)
  rows <- model.matrix(delete.response(terms(model)), new, xlev = model$xlevels)
  margin <- qt(0.95, df.residual(model)) * sqrt(diag(rows %*% vcovHC(model) %*% t(rows)))
  list(classical = plain(mean), HC3 = plain(cbind(mean[, 1], mean[, 1] - margin, mean[, 1] + margin)),
       prediction = plain(predict(model, new, interval = "prediction", level = 0.9,
                                  weights = signif(median(weights(model)), 3))[, 2:3]))
}
ends <- function(name, rows = kept) setNames(data.frame(range(rows[[name]], na.rm = TRUE)), name)
corners <- expand.grid(u = range(kept$u), x = range(kept$x))
commonest <- names(which.max(table(kept$g)))
full <- lm(y ~ x + log(u) + z + g, kept, weights = w)
separate <- lm(y ~ x * g, kept, weights = w)
cloud <- cov.wt(kept[c("x", "u", "y")], kept$w, method = "ML")

write_json(list(
  spread = with(d, list(mean = mean(gap, na.rm = TRUE), sd = sd(gap, na.rm = TRUE),
                        quartiles = unname(quantile(gap, na.rm = TRUE)), iqr = IQR(gap, na.rm = TRUE))),
  covariance = plain(cov(some, use = "pairwise")), correlation = plain(cor(some, use = "pairwise")),
  two_way = plain(unclass(table(cut(d$u, seq(0, 10, 2), right = FALSE), d$g))),
  lowess = lapply(list(plain = list(d$x, d$y), tied = list(round(d$u / 2), d$y), skewed = list(exp(2 * d$u), d$y),
                       mostly_zero = list(pmax(d$u - 8, 0), d$y), rare = list(d$x, 1 * (d$u > 9))),
                  function(xy) list(x = xy[[1]], y = xy[[2]], curve = plain(as.data.frame(lowess(xy[[1]], xy[[2]]))))),
  line = bands(lm(y ~ log(u), kept, weights = w), ends("u")),
  parabola = bands(lm(y ~ x + I(x^2), kept, weights = w), ends("x")),
  gap = bands(lm(y ~ gap, kept, weights = w), ends("gap")),
  separate = bands(separate, cbind(ends("x", kept[kept$g == "b", ]), g = "b")),
  parallel_p = anova(lm(y ~ x + g, kept, weights = w), separate)[2, "Pr(>F)"],
  slopes = unname(coef(lm(y ~ 0 + g + g:x, kept, weights = w))[4:6]),
  alone = bands(lm(y ~ x + log(u), kept, weights = w), corners),
  full = bands(full, cbind(corners, z = mean(kept$z), g = commonest)),
  adjusted = unname(predict(full, transform(kept, z = mean(z), g = commonest)) + resid(full)),
  cloud = list(centre = unname(cloud$center), covariance = plain(cloud$cov * nrow(kept) / (nrow(kept) - 1)),
               radius2 = qchisq(0.8, 3))
), "explore.json", digits = 13, auto_unbox = TRUE)
