"""Finding the recordings of a corpus and their texts, and reading the audio."""
