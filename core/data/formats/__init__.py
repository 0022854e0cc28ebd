"""Each kind of file, to a grid of cells or to columns of declared types."""
