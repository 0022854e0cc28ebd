"""Least squares: from the rows to a small triangle, and from that to coefficients.

Throughout, n counts the rows in use, and p the columns of X without its intercept. A = [1, X, y] - shift is
(n, p + 2), with each row times the square root of its weight. Its triangle is the R of A = QR, (p + 2, p + 2).
As Q keeps lengths and angles, any regression among A's columns is the same regression among R's.

    chunks     A, some rows at a time
    reduction  A to R; `dummies` sums wide factors, and `rounding` mends rounded sums
    triangle   R, and what it says of any choice of columns
    solution   coefficients and residuals; `exact` takes over when X is ill conditioned
    basis      products and sums of squares of Q, which skip the zeros of wide factors

See Golub and Van Loan, Matrix Computations, chapter 5.
"""
