"""Cutting long recordings into sentences. Start at `cutting`."""
