"""Scripts: the sentences that a person or a teacher reads to make a voice."""
