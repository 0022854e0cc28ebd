"""Results as blocks: one module a screen or lesson."""
