"""Who is tested on whom, and how the answers are scored."""
