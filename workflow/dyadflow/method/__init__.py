"""The method of Wang, Zhou and Xia (2018): arrays in, arrays out.

| Section of the paper     | Modules                                       |
|--------------------------|-----------------------------------------------|
| 2, dense trajectories    | `flow`, `pyramid`, `trajectories`             |
| 2, their clustering      | `affinity`, `embedding`, `energy`, `clusters` |
| 3, tunnel descriptors    | `pixel_features`, `descriptors`               |
| 4, sparse coding         | `omp`, `ksvd`, `dictionary`, `codes`          |
| 5, classification        | `miles`, `classifier`                         |

A point is (x, y) in pixels of the frame: x to the right, y down, pixel centres at whole numbers.
Images are indexed [y, x]. Time is counted in frames from 0.
"""
