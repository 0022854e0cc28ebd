"""The write-up of a fit."""
