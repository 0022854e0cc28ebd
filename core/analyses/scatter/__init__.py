"""The Scatter and 3D screen."""
