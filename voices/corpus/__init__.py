"""From a folder of recordings and transcripts to levelled, aligned recordings."""
