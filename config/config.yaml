# dyadflow's settings. --config KEY=VALUE overrides them. Remove a leading # to use a line.
# The values shown are the defaults; config/README.md in dyadflow lists every key.

# videos: clips.csv   # a clip sheet, or a folder with a subfolder a class; without it, the demo
# name: first         # the folder under results/; without it, named after the videos

preset: default       # or paper, which does not shrink large frames
seed: 0

# leave-one-group-out (if there are groups), k-fold (if not), leave-one-out, split or none
# protocol: k-fold

# trajectories:
#   flow: dis         # or farneback: the original, and much slower
#   max_tracks: 2000  # of each clip
# clusters:
#   groups: 5         # motion groups in each clip
# dictionary:
#   atoms: 512
# model:
#   width: 1.0        # of the similarity between motion groups
#   penalty: 0.02     # higher selects fewer prototypes

# Try every combination, and compare them in results/<name>/sweep.csv:
# sweep:
#   dictionary.atoms: [128, 512]
#   seed: [0, 1, 2]
