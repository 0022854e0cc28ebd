"""The Model fit screen."""
