"""Formulas and expressions: their grammar, terms and functions. They know columns, not files or models."""
