"""The Stepwise AIC screen."""
