"""How well a model predicts rows that it has not seen, and ridge and lasso."""
