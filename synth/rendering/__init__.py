"""Turning the chosen units into samples."""
