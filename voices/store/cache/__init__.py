"""What is derived from a voice once, and kept in the user's cache. Start at `lookup`."""
