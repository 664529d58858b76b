"""The method of Wang, Zhou and Xia (2018): arrays in, arrays out.

| Section of the paper  | Modules                                                              |
|-----------------------|----------------------------------------------------------------------|
| 2, dense trajectories | `flow`, `camera`, `pyramid`, `trajectories`                          |
| 2, their clustering   | `affinity`, `embedding`, `energy`, `clusters`                        |
| 3, tunnel descriptors | `pixel_features`, `tunnels`, `covariances`, `descriptors`            |
| 4, sparse coding      | `omp`, `ksvd`, `places`, `dictionary`, `codes`                       |
| 5, classification     | `miles`, `ridge`, `kernel_ridge`, `calibration`, `training`          |
| 6, the baselines      | `interest_points`, `histograms`, `mi_svm`, `linear_svm`              |

`pairs` holds the second branch, for tracked people.

A point is (x, y) in pixels of the frame: x to the right, y down, pixel centres at whole numbers.
Images are indexed [y, x]. Time is counted in frames from 0.
"""
