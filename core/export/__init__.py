"""Blocks and projects, in forms that leave the app."""
