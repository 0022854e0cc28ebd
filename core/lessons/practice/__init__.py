"""Practice questions. Each kind is a function of a fit and a random generator, listed in `kinds.py`."""
