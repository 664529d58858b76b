"""The frames that footage is judged by, the same for training and for prediction."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from dyadflow.config.parameters import FrameParameters
from dyadflow.core.arrays import Timed
from dyadflow.core.excerpts import Box, Footage
from dyadflow.core.features import WHOLE_VIEW, Detail, Shares, Viewed, within
from dyadflow.errors import DyadflowError
from dyadflow.io.video.frames import field_of_view, read_clip
from dyadflow.method.copies.sketches import Sketcher
from dyadflow.method.motion.light import evenly_lit
from dyadflow.method.motion.moments import lengthened, true_rate, without_repeats
from dyadflow.method.motion.overlays import frozen, text_in
from dyadflow.method.scanning.regions import clip_view


def working_frames(
    video: Footage, parameters: FrameParameters, sketcher: Sketcher | None = None
) -> Viewed:
    """Read a clip at the working size and rate. If that zooms in, it is decoded a second time."""
    (path, excerpt), height, fps = video, parameters.height, parameters.fps
    margin = excerpt.margin if parameters.widen_short else 0

    def finished(timed: Iterable[Timed]) -> Iterable[Timed]:
        return lengthened(timed, fps) if parameters.widen_short and fps else timed

    timed: Iterable[Timed] = read_clip(path, height, fps, excerpt, margin)
    timed = steadied(sketcher.passing(timed) if sketcher else timed, video, parameters)
    if not (height and (parameters.zoom or parameters.freeze_text)):
        return Viewed(finished(timed))

    timed = list(timed)
    text = text_in([frame for _, frame in without_repeats(timed)]) if parameters.freeze_text else []
    timed = list(frozen(timed, text))
    whole, shown = Box(0, 0, *timed[0][1].shape[::-1]), field_of_view(path, excerpt)
    rate = true_rate(timed)
    if not parameters.zoom or (box := clip_view([frame for _, frame in timed], rate)) == whole:
        return Viewed(finished(timed), WHOLE_VIEW, Detail(rate, shown.height))

    view, crop = within(box, whole), box.moved(whole, onto=shown)
    closer = Footage(path, replace(excerpt, crop=crop))
    timed = steadied(read_clip(path, height, fps, closer.excerpt, margin), closer, parameters)
    timed = frozen(timed, [within(one, view) for one in text])
    return Viewed(finished(timed), view, Detail(rate, crop.height))


def steadied(
    timed: Iterable[Timed], video: Footage, parameters: FrameParameters
) -> Iterator[Timed]:
    """Even out the light in the frames of `video`, and freeze the boxes that are ignored."""
    ignored = ignored_boxes(video, parameters)
    return frozen(evenly_lit(timed) if parameters.even_light else timed, ignored)


def ignored_boxes(video: Footage, parameters: FrameParameters) -> list[Shares]:
    """They are given in the whole frame, in pixels or in shares. Return them within the crop."""
    (path, excerpt), boxes = video, parameters.ignore
    if not boxes:
        return []
    whole = field_of_view(path, replace(excerpt, crop=None))
    shares = [box if max(box) <= 1 else within(box, whole) for box in boxes]
    for box, (x, y, _, _) in zip(boxes, shares, strict=True):
        if max(x, y) >= 1:
            raise DyadflowError(
                f"{path} has frames of {whole.width}x{whole.height}, and the box to ignore at "
                f"x={box[0]:g}, y={box[1]:g} lies outside them."
            )
    return [within(box, within(excerpt.crop or whole, whole)) for box in shares]
