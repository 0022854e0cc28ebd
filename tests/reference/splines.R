# Rscript splines.R > splines.json
x <- c(1, 2, 2, 3.5, 4, 7, 8, 8.5, 11, 15, 16, 30)
new <- c(-5, 1, 9, 30, 41)
bases <- lapply(1:5, function(df) unclass(predict(splines::ns(x, df = df), new))[, , drop = FALSE])
cat(jsonlite::toJSON(list(x = x, new = new, bases = bases), digits = NA), "\n")
