"""Blocks in each file format."""
