"""Files in, arrays and rows out, and back: video, tables and the workflow's artifacts."""
