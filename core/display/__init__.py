"""Blocks, charts and scenes: what pages and reports draw."""
