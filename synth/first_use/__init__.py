"""Shortening the wait for the very first sentence."""
