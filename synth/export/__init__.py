"""Writing speech out: audio, timings and plots."""
