"""The results of Diagnostics, as blocks."""
