"""The pair interaction feature of Choi et al., and what the default preset adds to it.

| Step                                     | Module                  |
|------------------------------------------|-------------------------|
| From image boxes to the ground           | `ground`                |
| Who is where, and who is near whom       | `people`, `proximity`   |
| The published descriptor                 | `descriptor`            |
| What one frame of two people cannot show | `context`, `neighbours` |
| All of a pair's features                 | `features`              |
| The SVM's confidences                    | `interaction`           |
| From frames to episodes                  | `episodes`              |

Positions are in metres on the ground, seen from above. Headings are in degrees, anticlockwise
from +x. Pose score k is that of a heading of 45 k.
"""
