"""What the Effects screen shows."""
