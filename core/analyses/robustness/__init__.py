"""The Robustness screen."""
