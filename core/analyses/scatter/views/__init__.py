"""The results of Scatter and 3D, as blocks."""
