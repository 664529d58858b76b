from fractions import Fraction

import av
import numpy as np
import pytest

from dyadflow.errors import DyadflowError
from dyadflow.method.flow import STEPS_PER_PIXEL, optical_flow
from dyadflow.parameters import Parameters, TrajectoryParameters
from dyadflow.storage.flow_file import read_flow, write_flow
from dyadflow.storage.video import read_frames, read_timed_frames
from scenes import sliding_frames, write_grey


def write_sliding(path, count=20, fps=30):
    return write_grey(path, sliding_frames(count, 2, 1), fps)


def write_timed(path, milliseconds, pixel_aspect=1):
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30, width=96, height=72)
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_aspect)
        for stamp, image in zip(milliseconds, sliding_frames(len(milliseconds), 2, 1), strict=True):
            frame = av.VideoFrame.from_ndarray(image, format="gray")
            frame.pts = stamp
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def times(video, fps):
    return [time for time, _ in read_timed_frames(video, fps=fps)]


def test_frames_come_back_as_they_were_written(tmp_path):
    frames = np.array(list(read_frames(write_sliding(tmp_path / "-a: 'b' {c}.mp4"))))
    assert abs(frames - np.array(sliding_frames(20, 2, 1), float)).mean() < 3


def test_frames_are_scaled_to_the_working_height_with_square_pixels(tmp_path):
    video = write_sliding(tmp_path / "a.mp4")
    assert next(read_frames(video, height=36)).shape == (36, 48)
    assert next(read_frames(video, height=360)).shape == (360, 480)
    wide = write_timed(tmp_path / "wide.mp4", [0, 40], pixel_aspect=2)
    assert next(read_frames(wide, height=36)).shape == (36, 96)


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv", ".ts", ".h264"])
@pytest.mark.parametrize(
    ("fps", "frames"),
    [(60, [0, 4, 8, 12, 16]), (25, [0, 2, 4, 5, 7, 9, 10, 12, 14, 15, 17, 19]), (10, range(20))],
)
def test_the_first_frame_after_each_tick_is_taken_with_its_true_time(tmp_path, suffix, fps, frames):
    video = write_sliding(tmp_path / f"a{suffix}", fps=fps)
    assert times(video, 15) == pytest.approx(np.array(frames) * 15 / fps, abs=0.02)
    assert times(video, None) == list(range(20))


def test_times_start_at_zero_and_follow_a_variable_rate(tmp_path):
    video = write_timed(tmp_path / "a.mkv", [7000, 7020, 7100, 7130, 7350, 7400])
    assert times(video, 10) == pytest.approx([0, 1, 3.5, 4])


def test_a_rotation_flag_is_applied(tmp_path):
    plain = write_sliding(tmp_path / "a.mp4")
    content = bytearray(plain.read_bytes())
    matrix = content.index(b"tkhd") + 44
    clockwise = [0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30]
    content[matrix : matrix + 36] = np.array(clockwise, ">i4").tobytes()
    (tmp_path / "phone.mp4").write_bytes(content)
    assert (
        next(read_frames(tmp_path / "phone.mp4")) == np.rot90(next(read_frames(plain)), -1)
    ).all()
    assert next(read_frames(tmp_path / "phone.mp4", height=48)).shape == (48, 36)


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv"])
@pytest.mark.parametrize("kept", [0, 0.6])
def test_a_file_that_is_cut_off_is_refused_by_name(tmp_path, suffix, kept):
    video = write_sliding(tmp_path / f"cut{suffix}", count=90)
    assert len(list(read_frames(video))) == 90
    video.write_bytes(video.read_bytes()[: int(video.stat().st_size * kept)])
    with pytest.raises(DyadflowError, match=video.name):
        list(read_frames(video))


def test_metadata_need_not_be_utf_8(tmp_path):
    video = write_sliding(tmp_path / "a.avi")
    video.write_bytes(video.read_bytes().replace(b"Lavf", "Café".encode("latin-1")))
    assert len(list(read_frames(video))) == 20


def test_sound_alone_is_refused(tmp_path):
    with av.open(tmp_path / "sound.mkv", "w") as container:
        stream = container.add_stream("pcm_s16le", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), layout="mono")
        frame.sample_rate = 8000
        container.mux(stream.encode(frame))
    with pytest.raises(DyadflowError, match="no video stream"):
        list(read_frames(tmp_path / "sound.mkv"))


@pytest.mark.parametrize("count", [1, 5])
def test_cached_flow_is_exactly_the_flow(tmp_path, count):
    timed = zip(np.arange(count) * 1.2, sliding_frames(count, 2, 1), strict=True)
    flows = list(optical_flow(timed, TrajectoryParameters(cancel_camera=True)))
    write_flow(tmp_path / "flow.h5", flows, STEPS_PER_PIXEL, Parameters(), "clip")
    assert len(flows) == count - 1
    for read, flow in zip(read_flow(tmp_path / "flow.h5"), flows, strict=True):
        np.testing.assert_array_equal(
            [read.vectors, read.own], [flow.vectors, flow.own], strict=True
        )
