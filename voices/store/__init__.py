"""A stored voice: its files, and the units and target model derived from its recordings."""
