"""The language front end, the voice builder, and stored voices."""
