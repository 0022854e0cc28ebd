"""The Table of models screen."""
