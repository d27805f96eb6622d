"""Deciding which takes to leave out of a voice. Start at `verdicts`."""
