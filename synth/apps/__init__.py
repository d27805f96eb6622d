"""The programs around the engine: the command line, the servers and audiobooks."""
