"""Choosing the units for an utterance: target costs, join costs and the search."""
