"""The results of Predict, as blocks."""
