# A grid: 12 points, which share everything up to the codes.
#   snakemake --cores 2 --configfile config/sweeps/classifier.yaml --config videos=PATH
name: classifier
sweep:
  model.classifier: [ridge, svm]
  model.penalty: [0.01, 0.1, 0.3, 1, 3, 10]
