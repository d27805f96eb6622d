"""Plumbing that every package needs. Nothing here is about speech."""
