"""What runs inside Snakemake's own process: which jobs there are, where their files go, progress.

It starts with every run, so it imports no numerical library. The steps load those in the workers.
"""
