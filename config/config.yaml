# Read by every run. --configfile and --config override it; README.md here lists every key.

# videos: path/to/clips   # without it, the synthetic demo runs
# name: my-experiment     # the folder under results/
preset: default
seed: 0

# dictionary:
#   atoms: 512
