"""The Effects screen."""
