"""The results of Collinearity, as blocks."""
