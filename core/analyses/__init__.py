"""One folder a screen: its computations, options, views and section of the report."""
