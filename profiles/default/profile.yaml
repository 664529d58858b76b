# Snakemake loads this by itself. It changes speed and resilience, never a result.

# A job only hands its step to a warm worker, so it needs no Snakemake process of its own.
force-use-threads: true
# The default scheduler solves an integer program for every job that it starts.
scheduler: greedy
# One damaged clip does not stop the work on the others.
keep-going: true
# A file appears whole or not at all, and the workflow's own lock ends with the process that holds it.
ignore-incomplete: true
nolock: true
# Parameters, code and inputs are in each cached file's path.
rerun-triggers: mtime
max-checksum-file-size: 0
