# A grid: 12 points, which share everything up to the codes.
#   snakemake --cores 2 --configfile config/sweeps/classifier.yaml --config videos=PATH
name: classifier-sweep
sweep:
  model.width: [0.25, 0.5, 1, 2]
  model.penalty: [0.02, 0.1, 0.3]
