"""Stepwise selection, all subsets, shares of R-squared, and resampling."""

import core as hm

from .harness import FASTEST, SLOW, R, Task
from .peers import ours, r
from .tables import SIZES, Data, plain, weak


def step(data: Data, targets: dict[str, float] | None = None) -> Task:
    peers = {"R": r(data, "deviance(step(m, trace = 0))") if data.rows < SIZES[-1] else SLOW}
    return Task("step, backward", data, ours(data, lambda fit: hm.step(fit).fit.ssr), peers, targets)


def subsets(data: Data, targets: dict[str, float] | None = None) -> Task:
    """We also give each model's leave-one-out error, which costs a pass over the rows that R is spared."""
    own = ours(data, lambda fit: hm.best_subsets(fit, seconds=600).query("proven")["rss"])
    leaps = R("regsubsets(y ~ ., d, nvmax = ncol(d), really.big = TRUE)$ress[-1]", "library(leaps)")
    return Task("best_subsets", data, own, {"R leaps": leaps}, targets)


def shares(data: Data) -> Task:
    code = """s <- cor(d); p <- ncol(d) - 1; bits <- 2^(1:p - 1); sets <- outer(1:2^p - 1, bits, bitwAnd) > 0
        r2 <- apply(sets, 1, function(k) if (any(k)) s[1, -1][k] %*% solve(s[-1, -1][k, k], s[1, -1][k]) else 0)
        sapply(1:p, function(j) {
            k <- which(!sets[, j]); sum((r2[k + bits[j]] - r2[k]) / choose(p - 1, rowSums(sets)[k])) / p
        })"""
    return Task("rsquared_shares", data, ours(data, hm.rsquared_shares), {"R, from cor()": R(code)})


# The resamples differ from R's, so these answers agree only to within their simulation error.
def bootstrap(data: Data, resamples: int, targets: dict[str, float] | None = None) -> Task:
    own = ours(data, lambda fit: hm.bootstrap(fit, resamples).table["std_error"])
    boot = r(data, f"set.seed(1); apply(Boot(m, R = {resamples})$t, 2, sd)", "car") if data.rows < SIZES[-1] else SLOW
    return Task(f"bootstrap, {resamples:,} resamples", data, own, {"R car": boot}, targets, 4 / resamples**0.5)


def stability(data: Data, resamples: int, targets: dict[str, float] | None = None) -> Task:
    """We also search as many shuffled responses, and 50 folds, which R is spared. Shares are compared plus 1."""
    own = ours(data, lambda fit: 1 + hm.stability(fit, resamples=resamples).terms["share"])
    code = f"""set.seed(1); 1 + rowMeans(replicate({resamples}, {{
        e <- d[sample(nrow(d), replace = TRUE), ]
        names(d)[-1] %in% labels(terms(step(lm(y ~ ., e), trace = 0)))
    }}))"""
    peers = {"R": R(code) if data.rows < SIZES[-1] else SLOW}
    return Task(f"stability, {resamples:,} resamples", data, own, peers, targets, 2 / resamples**0.5)


TASKS = [
    *(step(plain(rows)) for rows in SIZES),
    step(plain(100_000, 40), {FASTEST: 300}),
    *(subsets(plain(rows)) for rows in SIZES),
    subsets(weak(1000, 30), {FASTEST: 4}),
    subsets(weak(1000, 40), {FASTEST: 20}),
    *(shares(plain(rows, 10)) for rows in SIZES),
    bootstrap(weak(1000, 10), 2000, {FASTEST: 80}),
    *(bootstrap(weak(rows, 10), 200) for rows in SIZES),
    stability(weak(1000, 10), 500, {FASTEST: 50}),
    *(stability(weak(rows, 10), 50) for rows in SIZES),
]
