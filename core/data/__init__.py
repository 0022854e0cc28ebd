"""Files and examples, as typed tables."""
