"""A pretrained network as one more channel. Nothing here changes its weights.

| Module     | Step                                                                    |
|------------|-------------------------------------------------------------------------|
| `embedder` | From a few colour pictures to their embedding. This needs torch         |
| `int8`     | Its linear layers in 8 bits, which nearly halves their time             |
| `scaling`  | Embeddings, standardised and scaled to unit length                      |
| `probe`    | What a linear probe on those says of a clip                             |
| `training` | Fits the probe, and weighs it against the tracks in the inner folds     |
"""
