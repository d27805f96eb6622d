"""Recording a corpus take by take: the files, the check, and what to read next."""
