# dyadflow's settings. --config KEY=VALUE overrides them. Remove a leading # to use a line.
# The values shown are the defaults; config/README.md in dyadflow lists every key.

# recordings: events.csv  # an events table, a BORIS or ELAN file, or a folder or list of them
# scan: new-videos        # recordings for the model to go through

# For labelled clips:
# videos: clips.csv   # a clip sheet, or a folder with a subfolder per class; without it, the demo
# name: first         # the folder under results/; without it, named after the videos

# For a tracker's output, in place of videos:
# people: tracks/
# pairs: study.boris

preset: default       # pretrained adds a network, and needs an extra; paper is the method as published
seed: 0
# skip_damaged: false # true leaves out clips that cannot be decoded, and lists them

# leave-one-group-out (if there are groups), k-fold (if not), leave-one-out, split or none
# protocol: k-fold

# trajectories:
#   height: 108       # lines to work at; raise it if the people are small in the frame
#   fps: 15
# dictionary:
#   atoms: 192
# model:
#   penalty: 0.1

# Try every combination, and compare them in results/<name>/sweep.csv:
# sweep:
#   dictionary.atoms: [128, 256]
#   seed: [0, 1, 2]
