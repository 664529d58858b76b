# Named variants: the paper preset with one of its choices undone, at three seeds each.
#   snakemake --cores 2 --configfile config/sweeps/open-choices.yaml --config videos=PATH
name: open-choices
preset: paper
sweep:
  - name: as shipped
    seed: &seeds [10, 11, 12]
  - name: no whitening
    seed: *seeds
    dictionary: {whitening: 0}
  - name: 128 atoms
    seed: *seeds
    dictionary: {atoms: 128}
  - name: sigma and lambda by inner folds
    seed: *seeds
    model: {width: [0.5, 1, 2], penalty: [0.02, 0.2]}
