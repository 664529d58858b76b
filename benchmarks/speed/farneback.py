"""Print the CPU time of single-threaded Farneback flow between all frames of the given videos.

It is a program of its own, as the one that the C++ peer was measured against. In a process that has
handled large arrays the allocator keeps its memory, and the same work is up to a fifth quicker.
"""

import sys
import time

import cv2

EVERY = 10  # it times this share of the videos, and scales up by their pixels

cv2.setNumThreads(1)
seconds = timed_pixels = all_pixels = 0.0
for index, path in enumerate(sys.argv[1:]):
    video, before = cv2.VideoCapture(path), None
    sizes = (cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
    count, width, height = map(video.get, sizes)
    all_pixels += count * width * height
    if index % EVERY:
        continue
    timed_pixels += count * width * height
    while video.grab():
        after = cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2GRAY)
        if before is not None:
            start = time.process_time()
            cv2.calcOpticalFlowFarneback(before, after, None, 0.5, 3, 10, 2, 7, 1.5, 0)
            seconds += time.process_time() - start
        before = after
print(seconds * all_pixels / timed_pixels)
