"""The analysis as an R or a Python script."""
