"""The Data summary screen."""
