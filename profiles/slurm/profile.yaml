# snakemake --profile profiles/slurm --config videos=PATH
# Name your partition or account with: --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
# The jobs are short, and the plugin would wait 40 s before it first looks at them.
slurm-init-seconds-before-status-checks: 5

# A submission runs its jobs one after another, and asks for the sum of their run times.
cores: 1
groups:
  demo_clip: clips
  flow: clips
  trajectories: clips
  clusters: clips
  descriptors: clips
  people: clips
  pair_features: clips
  dictionary: folds
  codes: folds
  model: folds
  metrics: scores
# How many clips, folds or points go in one submission.
group-components:
  clips: 10
  folds: 3
  scores: 8

# Each rule states its mem_mb and runtime (minutes), which double with each retry.
retries: 2
jobs: 100
local-cores: 1
# Seconds to wait for a file to appear on a network file system.
latency-wait: 60
