"""The data and the model, the same on every page."""
