"""The lessons: their data, computations and pictures."""
