"""Reading audio, and changing its rate, pitch, timing and spectrum."""
