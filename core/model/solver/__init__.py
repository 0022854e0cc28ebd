"""Least squares: from the rows to a small triangle, and from that to coefficients."""
