import av
import numpy as np
import pytest

from dyadflow.errors import DyadflowError
from dyadflow.method.flow import STEPS_PER_PIXEL, optical_flow
from dyadflow.parameters import Parameters
from dyadflow.storage.flow_file import read_flow, write_flow
from dyadflow.storage.video import read_frames
from scenes import sliding_frames, write_sliding


def test_frames_come_back_as_they_were_written(tmp_path):
    frames = np.array(list(read_frames(write_sliding(tmp_path / "-a: 'b' {c}.mp4", 2, 1))))
    assert abs(frames - np.array(sliding_frames(20, 2, 1), float)).mean() < 3


def test_tall_frames_are_shrunk_and_others_left(tmp_path):
    video = write_sliding(tmp_path / "a.mp4", 2, 1)
    assert next(read_frames(video, max_height=36)).shape == (36, 48)
    assert next(read_frames(video, max_height=360)).shape == (72, 96)


def test_a_rotation_flag_is_applied(tmp_path):
    plain = write_sliding(tmp_path / "a.mp4", 2, 1)
    content = bytearray(plain.read_bytes())
    matrix = content.index(b"tkhd") + 44
    clockwise = [0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30]
    content[matrix : matrix + 36] = np.array(clockwise, ">i4").tobytes()
    (tmp_path / "phone.mp4").write_bytes(content)
    assert (
        next(read_frames(tmp_path / "phone.mp4")) == np.rot90(next(read_frames(plain)), -1)
    ).all()


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv"])
@pytest.mark.parametrize("kept", [0, 0.6])
def test_a_file_that_is_cut_off_is_refused_by_name(tmp_path, suffix, kept):
    video = write_sliding(tmp_path / f"cut{suffix}", 2, 1, count=90)
    assert len(list(read_frames(video))) == 90
    video.write_bytes(video.read_bytes()[: int(video.stat().st_size * kept)])
    with pytest.raises(DyadflowError, match=video.name):
        list(read_frames(video))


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
    flows = list(optical_flow(sliding_frames(count, 2, 1), Parameters().trajectories))
    write_flow(tmp_path / "flow.h5", flows, STEPS_PER_PIXEL, Parameters(), "clip")
    np.testing.assert_array_equal(list(read_flow(tmp_path / "flow.h5")), flows, strict=True)
    assert len(flows) == count - 1
