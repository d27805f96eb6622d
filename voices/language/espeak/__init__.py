"""Over a hundred languages, read by the eSpeak NG program that the user has installed."""
