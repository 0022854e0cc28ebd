"""Ridge, lasso and cross-validation. The folds differ from R's, so the least errors agree only roughly."""

import core as hm

from .harness import FASTEST, R, Task
from .peers import ours
from .tables import Data, plain


def shrink(data: Data, method: str, targets: dict[str, float] | None = None) -> Task:
    own = ours(data, lambda fit: hm.shrink(fit, method).errors["rmse"].min())
    # By default glmnet's ridge stops short of the small penalties.
    more = ", alpha = 0, lambda.min.ratio = 1e-7" if method == "ridge" else ""
    peer = R(f"set.seed(1); sqrt(min(cv.glmnet(x, d$y{more})$cvm))", "library(glmnet); x <- as.matrix(d[-1])")
    return Task(f"shrink, {method} path in 10 folds", data, own, {"R glmnet": peer}, targets, 0.02)


def validate(data: Data) -> Task:
    """We also give each row's prediction interval, which R is spared."""
    code = """set.seed(1); fold <- sample(nrow(d)) %% 10
        sqrt(mean(unlist(lapply(0:9, function(k) {
            (d$y[fold == k] - predict(lm(y ~ ., d[fold != k, ]), d[fold == k, ]))^2
        }))))"""
    return Task("validate, 10 folds", data, ours(data, lambda fit: hm.validate(fit).rmse), {"R": R(code)}, None, 0.02)


TASKS = [
    shrink(plain(1000), "lasso", {FASTEST: 1}),
    shrink(plain(100_000, 50), "lasso", {FASTEST: 10}),
    shrink(plain(1000), "ridge"),
    shrink(plain(100_000, 50), "ridge"),
    validate(plain(100_000, 50)),
]
