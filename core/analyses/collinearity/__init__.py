"""The Collinearity screen."""
