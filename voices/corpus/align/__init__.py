"""Finding when each phone of a transcript is said. Start at `aligner`."""
