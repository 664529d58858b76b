"""Learn to find events from coded recordings, on the very windows that a scan sees.

| Module       | Step                                                                          |
|--------------|-------------------------------------------------------------------------------|
| `segments`   | Every few seconds, a view on each place that moves. Each is treated as a clip |
| `owners`     | With tracked people, a view is on a pair, and keeps only their trajectories   |
| `lanes`      | Its codes are summed in slices of time, which follow each place in a lane     |
| `windows`    | The codes or embeddings of the windows around each slice                      |
| `decoding`   | From a label's scores along a lane to its events                              |
| `detector`   | All that was learned, applied to a recording                                  |
| `targets`    | What the coded events say of each step                                        |
| `rows`       | All steps as flat arrays, and their inner folds                               |
| `ridge`      | Ridge regression in its dual form, with every inner fold from one inverse     |
| `regression` | Such a regression of each label on the codes, or on a network's embeddings    |
| `rules`      | Each label's smoothing, threshold and usual length, from held-out scores      |
| `training`   | Those five in turn                                                            |
"""
