"""The results of Model fit, as blocks."""
