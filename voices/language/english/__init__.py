"""The US English front end."""
