"""The results of Stepwise AIC, as blocks."""
