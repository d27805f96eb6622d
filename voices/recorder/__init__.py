"""Recording a corpus take by take: the files, and the reader's session."""
