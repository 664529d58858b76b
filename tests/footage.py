"""One scene, saved in the many ways in which cameras and editors save footage."""

from fractions import Fraction

import av
import cv2
import numpy as np

from scenes import texture

SECONDS = 1.2
QUIET = {"libx265": {"x265-params": "log-level=none:pools=1"}, "libsvtav1": {"preset": "12"}}


def scene_at(seconds, width=128, height=96, look=0):
    """A textured square that moves down and then to the right."""
    x, y = 25 + 70 * max(seconds - 0.6, 0), 8 + 70 * min(seconds, 0.6)
    shift = np.array([[1, 0, x], [0, 1, y]], np.float32)
    image = texture(96, 128, seed=2 * look + 3)
    cv2.warpAffine(
        texture(36, 36, seed=2 * look + 4),
        shift,
        (128, 96),
        image,
        borderMode=cv2.BORDER_TRANSPARENT,
    )
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)


def save(
    path,
    codec="libx264",
    fps=30,
    pixels="yuv420p",
    size=(128, 96),
    aspect=1,
    times=None,
    first_stamp=0,
    interlaced=False,
    draw=scene_at,
    options=None,
):
    """`times` are each frame's seconds, for a variable rate or another length."""
    tick = (
        Fraction(1, fps)
        if times is None or path.suffix in (".avi", ".mpg", ".h264")
        else Fraction(1, 6000)
    )
    times = np.arange(0, SECONDS, 1 / fps) if times is None else times
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, fps, QUIET.get(codec, {}) | (options or {}))
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = *size, pixels
        encoder.time_base, encoder.sample_aspect_ratio = tick, Fraction(aspect)
        encoder.bit_rate = 1_000_000 + 10 * size[0] * size[1]
        for seconds in times:
            image = draw(seconds, *size)
            if interlaced:
                image[1::2] = draw(seconds + 0.5 / fps, *size)[1::2]
            frame = av.VideoFrame.from_ndarray(np.dstack([image] * 3), format="rgb24")
            frame.pts, frame.time_base = round((first_stamp + seconds) / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def save_frames(folder, suffix=".png"):
    folder.mkdir(parents=True)
    for index, seconds in enumerate(np.arange(0, SECONDS, 1 / 30), start=1):
        cv2.imwrite(str(folder / f"frame {index}{suffix}"), scene_at(seconds))
    (folder / "Thumbs.db").write_text("litter")
    (folder / f"._frame 1{suffix}").write_text("litter")
    return folder


def with_rotation(path):
    """Flag an MP4 file as a phone does that was held upright: to be turned clockwise."""
    content = bytearray(path.read_bytes())
    matrix = content.index(b"tkhd") + 44
    clockwise = [0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30]
    content[matrix : matrix + 36] = np.array(clockwise, ">i4").tobytes()
    path.write_bytes(content)
    return path


def with_frame_count(path, count):
    content = bytearray(path.read_bytes())
    for tag, offset in (b"avih", 24), (b"strh", 40):
        start = content.index(tag) + offset
        content[start : start + 4] = count.to_bytes(4, "little")
    path.write_bytes(content)
    return path


def on_its_side(seconds, width, height):
    return np.rot90(scene_at(seconds, height, width))


UNEVEN = np.cumsum([0, *[1 / 60, 1 / 20, 1 / 30] * 12])[:-1]
FIELDS = {"flags": "+ildct+ilme"}
WAYS = {
    "h264.mov": save,
    "h264.mkv": save,
    "h264.avi": save,
    "hevc.mp4": lambda path: save(path, "libx265"),
    "vp9.webm": lambda path: save(path, "libvpx-vp9"),
    "av1.mkv": lambda path: save(path, "libsvtav1"),
    "mjpeg.avi": lambda path: save(path, "mjpeg", pixels="yuvj420p"),
    "mpeg4.AVI": lambda path: save(path, "mpeg4", options={"bf": "2"}),
    "mpeg2.mpg": lambda path: save(path, "mpeg2video", options={"bf": "2"}),
    "interlaced.mts": lambda path: save(path, size=(512, 384), interlaced=True, options=FIELDS),
    "phone.mp4": lambda path: with_rotation(save(path, size=(96, 128), draw=on_its_side)),
    "uneven.mp4": lambda path: save(path, times=UNEVEN),
    "15 fps.mp4": lambda path: save(path, fps=15),
    "120 fps.mp4": lambda path: save(path, fps=120),
    "10 bits.mp4": lambda path: save(path, pixels="yuv420p10le"),
    "grey.mkv": lambda path: save(path, "ffv1", pixels="gray"),
    "odd.mp4": lambda path: save(path, pixels="yuv444p", size=(213, 159)),
    "anamorphic.mp4": lambda path: save(path, size=(128, 192), aspect=2),
    "4K.mp4": lambda path: save(path, fps=15, size=(2880, 2160), options={"preset": "ultrafast"}),
    "too many declared.avi": lambda path: with_frame_count(save(path), 100_000),
    "too few declared.avi": lambda path: with_frame_count(save(path), 9),
    "late.mkv": lambda path: save(path, first_stamp=4000),
    "late.ts": lambda path: save(path, first_stamp=4000),
    "png frames": save_frames,
    "jpeg 100%d frames": lambda path: save_frames(path, ".JPG"),
}
