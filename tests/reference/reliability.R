# Writes reliability.json. Run from the root of the checkout: Rscript tests/reference/reliability.R
items <- read.csv("data/survey.csv")[c("s1", "s2", "s3", "s4")]
answers <- function(keys) {
  a <- suppressWarnings(psych::alpha(items, keys = keys, warnings = FALSE))
  list(alpha = a$total$raw_alpha, with_rest = a$item.stats$r.drop, alpha_without = a$alpha.drop$raw_alpha)
}
score <- rowMeans(transform(items, s2 = 6 - s2), na.rm = TRUE)
score[rowSums(!is.na(items)) < 3] <- NA
fit <- lm(mood ~ score + age, read.csv("data/survey.csv"))
jsonlite::write_json(list(reversed = answers(c(1, -1, 1, 1)), plain = answers(c(1, 1, 1, 1)), coefficients = unname(coef(fit))),
                     "tests/reference/reliability.json", digits = NA, auto_unbox = TRUE)
