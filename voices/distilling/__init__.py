"""Distilling: another speech engine, the *teacher*, reads a script, and that becomes a corpus."""
