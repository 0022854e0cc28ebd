"""The Validation screen."""
