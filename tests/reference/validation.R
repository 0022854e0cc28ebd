# Ridge, lasso and held-out errors. From the root: Rscript tests/reference/validation.R
suppressMessages(library(glmnet))
diabetes <- read.csv("data/diabetes.csv")
prestige <- na.omit(read.csv("data/prestige.csv", na.strings = c("", "NA")))
lasso <- function(formula, d, lambda, ...) {
  frame <- model.frame(formula, d)
  x <- model.matrix(formula, frame)[, -1]
  as.numeric(coef(glmnet(x, model.response(frame), lambda = lambda, thresh = 1e-22, maxit = 1e8, ...)))
}
wide <- reformulate(sprintf("(%s)^2", paste(names(diabetes)[c(1, 3:7)], collapse = " + ")), "progression")
x <- model.matrix(progression ~ ., diabetes)[, -1]
lambda <- glmnet(x, diabetes$progression)$lambda[c(5, 20, 40)]
cv <- cv.glmnet(x, diabetes$progression, lambda = lambda, foldid = (seq_len(442) - 1) %% 10 + 1, thresh = 1e-22, maxit = 1e8)

held <- seq_len(nrow(prestige)) %% 3 == 0
train <- prestige[!held, ]; test <- prestige[held, ]
m <- lm(log(income) ~ splines::ns(education, df = 3) + type, train, weights = prestige)
p <- exp(predict(m, test, interval = "prediction", weights = test$prestige))
miss <- test$income - p[, "fit"]
mse <- weighted.mean(miss^2, test$prestige)

jsonlite::write_json(list(
  ridge = unname(coef(MASS::lm.ridge(prestige ~ education + log(income) + type, prestige, lambda = 7))),
  lasso = lasso(prestige ~ education + log(income) + type, prestige, 0.8),
  weighted_lasso = lasso(prestige ~ education + women + type, prestige, 0.5, weights = prestige$income),
  wide_ridge = unname(coef(MASS::lm.ridge(wide, diabetes[1:15, ], lambda = 3))),
  wide_lasso = lasso(wide, diabetes[1:15, ], 2),
  cv = list(penalty = cv$lambda, mse = cv$cvm, std_error = cv$cvsd),
  held_out = list(
    rmse = sqrt(mse),
    mae = weighted.mean(abs(miss), test$prestige),
    rsquared = 1 - mse / weighted.mean((test$income - weighted.mean(train$income, train$prestige))^2, test$prestige),
    coverage = mean(p[, "lwr"] <= test$income & test$income <= p[, "upr"])
  )
), "tests/reference/validation.json", digits = NA, auto_unbox = TRUE)
