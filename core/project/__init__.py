"""A visitor's state, and the data that it is about."""
