# snakemake --profile profiles/slurm --config videos=PATH
# Name your partition or account with: --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
# The jobs are short, and the plugin would wait 40 s before it first looks at them.
slurm-init-seconds-before-status-checks: 5

# A submission runs its jobs one after another, and asks for the sum of their run times.
cores: 1
groups:
  demo_clip: clips
  check: checks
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
  checks: 50
  clips: 10
  folds: 3
  scores: 8

# Memory and minutes for each job, which double with each retry.
set-resources:
  demo_clip: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "1 * 2**(attempt - 1)"}
  check: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "1 * 2**(attempt - 1)"}
  flow: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "2 * 2**(attempt - 1)"}
  trajectories: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "2 * 2**(attempt - 1)"}
  clusters: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "1 * 2**(attempt - 1)"}
  descriptors: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "2 * 2**(attempt - 1)"}
  people: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "5 * 2**(attempt - 1)"}
  pair_features: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "5 * 2**(attempt - 1)"}
  dictionary: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "3 * 2**(attempt - 1)"}
  codes: {mem_mb: "1000 * 2**(attempt - 1)", runtime: "5 * 2**(attempt - 1)"}
  model: {mem_mb: "2000 * 2**(attempt - 1)", runtime: "3 * 2**(attempt - 1)"}
  metrics: {mem_mb: "2000 * 2**(attempt - 1)", runtime: "3 * 2**(attempt - 1)"}
retries: 2
jobs: 100
local-cores: 1
# Seconds to wait for a file to appear on a network file system.
latency-wait: 60
