# Rscript expressions.R > expressions.json
# Random expressions and chosen ones, each with the values that base R gives it.
set.seed(1)
d <- data.frame(
  a = c(1, NA, 3, 0, -2, 2.5, 3, NA, 0.15, 2.675), b = c(2, 2, NA, 0, 1, -1.5, 3, NA, 0.25, 7),
  g = c("u", "v", "u", NA, "w", "v", "u", "v", "w", "u"), t = c(1, 1, 2, 3, 1, 3, 4, 4, 2, 5),
  day = as.Date("2023-12-25") + c(0, 6, 7, NA, 66, 67, 200, 371, 372, 400)
)
pick <- function(...) { all <- list(...); all[[sample(length(all), 1)]]() }
one <- function(...) function() sample(c(...), 1)
form <- function(template, ...) function() do.call(sprintf, c(sample(template, 1), lapply(list(...), function(f) f())))
number <- function(depth) function() if (depth == 0) one("a", "b", "t", "2")() else pick(
  form(c("%s + %s", "%s - %s", "%s * %s", "pmin(%s, %s)", "pmax(%s, %s)"), number(depth - 1), number(depth - 1)),
  form(c("-%s", "(%s)^2", "floor(%s)", "ceiling(%s)", "round(%s)", "abs(%s)"), number(depth - 1)),
  form("ifelse(%s, %s, %s)", truth(depth - 1), number(depth - 1), number(depth - 1)),
  form("(%s)", truth(depth - 1)))
truth <- function(depth) function() if (depth == 0) one("g == 'u'", 'g %in% c("v", "w")', "is.na(a)", "a > b", "b %in% c(2, NA)")() else pick(
  form(paste("%s", c("<", "<=", "==", "!=", ">=", ">"), "%s"), number(depth - 1), number(depth - 1)),
  form(c("%s & %s", "%s | %s", "!(%s | %s)"), truth(depth - 1), truth(depth - 1)),
  form("!%s", truth(depth - 1)))
texts <- unique(c(replicate(70, number(3)()), replicate(70, truth(3)()),
  "NA | TRUE", "NA & FALSE", "NA & TRUE", "round(a, 1)", "round(a, 2)", "round(b, digits = 1)", "round(b * 10, -1)",
  "sin(a) + cos(b)", "-2 * t %in% 1", "ifelse(a > 1, 'hi', g)", "ifelse(a > 1, NA, 'lo')",
  "cut(a, c(-Inf, 0, 2.5, Inf))", "cut(a, c(0, 1, 3), right = FALSE)", "cut(b, 3)", "cut(t, c(0, 2, 9), labels = c('x', 'y'))"))
within_g <- function(x, f) ifelse(is.na(d$g), NA, ave(x, d$g, FUN = f))
earlier <- function(n) ifelse(is.na(d$g), NA, match(paste(d$g, d$t - n), paste(d$g, d$t)))
items <- cbind(d$a, 6 - d$b, d$t)
values <- c(lapply(setNames(nm = texts), function(text) rep_len(eval(parse(text = text), d), nrow(d))), with(d, list(
  "a - mean(a)" = a - mean(a, na.rm = TRUE), "scale(a)" = c(scale(a)), "max(b) - min(b)" = rep(8.5, 10),
  "mean(a, by = g)" = within_g(a, function(x) mean(x, na.rm = TRUE)),
  "mean(b, by = t)" = ave(b, t, FUN = function(x) mean(x, na.rm = TRUE)),
  "sd(b, by = g)" = within_g(b, function(x) sd(x, na.rm = TRUE)),
  "max(t, by = c(g, t > 2))" = ifelse(is.na(g), NA, ave(t, paste(g, t > 2), FUN = max)),
  "rank(a)" = rank(a, na.last = "keep"), "rank(b, by = g)" = within_g(b, function(x) rank(x, na.last = "keep")),
  "lag(a, 2)" = c(NA, NA, head(a, -2)), "diff(b)" = c(NA, diff(b)),
  "lag(t, by = g)" = within_g(t, function(x) c(NA, head(x, -1))),
  "lag(a, by = g, time = t)" = a[earlier(1)], "diff(b, n = 2, by = g, time = t)" = b - b[earlier(2)], "lag(g)" = c(NA, head(g, -1)),
  "row_mean(a, 6 - b, t)" = rowMeans(items),
  "row_mean(a, 6 - b, t, at_least = 2)" = ifelse(rowSums(!is.na(items)) < 2, NA, rowMeans(items, na.rm = TRUE)),
  "row_sum(a, 6 - b, t, at_least = 1)" = rowSums(items, na.rm = TRUE),
  "year(day)" = as.numeric(format(day, "%Y")), "month(day)" = as.numeric(format(day, "%m")),
  "weekday(day)" = as.numeric(format(day, "%u")), "day >= '2024-02-29'" = day >= "2024-02-29")))
values <- lapply(values, function(x) if (is.factor(x)) gsub(" ", "", x) else x)  # R pads Inf
cat(jsonlite::toJSON(list(data = as.list(d), values = values), digits = NA, na = "null"), "\n")
