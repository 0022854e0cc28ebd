"""Questions put to a `Fit`."""
