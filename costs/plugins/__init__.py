"""What makes a class a plug-in: finding it by name, storing what it learns, and noticing edits."""
