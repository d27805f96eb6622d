"""Audiobooks: a file's chapters, spoken in pieces on several cores, and bound as M4B or MP3s."""
