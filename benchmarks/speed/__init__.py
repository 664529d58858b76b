"""Speed and memory through every interface, each beside a baseline that is timed in the same run."""
