"""The Nested tests screen."""
