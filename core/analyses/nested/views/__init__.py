"""The results of Nested tests, as blocks."""
