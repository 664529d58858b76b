"""The pair interaction feature of Choi, Chao, Pantofaru and Savarese (2014), and more features.

| Step                                             | Module                            |
|--------------------------------------------------|-----------------------------------|
| From boxes or keypoints to the ground            | `views`, `ground`, `bodies`       |
| Who is near whom                                 | `near`                            |
| The published descriptor                         | `descriptor`                      |
| What one frame of two people cannot show         | `context`, `neighbours`, `facing` |
| How the parts of two bodies lie and move         | `keypoints`                       |
| All of a pair's features                         | `features`                        |
| The classifier's confidences                     | `interaction`                     |
| Each pair's scores over time, and its events     | `lanes`, `episodes`               |
| All that was learned, applied to a sequence      | `detector`                        |
| What coded events say of each pair and frame     | `bouts`, `targets`                |
| Learning from those                              | `training`, `tuning`              |
| A view of the video on each pair, and its motion | `framing`, `motion`               |
"""
