"""What the Table of models screen shows."""
