"""Speed and memory through every interface, each beside a baseline timed in the same run."""
