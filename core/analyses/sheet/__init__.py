"""The Data sheet screen."""
