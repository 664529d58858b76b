"""Finding, checking and running pretrained networks."""

import json
import shutil

import numpy as np
import pytest

from dyadflow.config.parameters import FrameParameters, NetworkParameters
from dyadflow.config.presets import NETWORK
from dyadflow.core.chunks import Segment
from dyadflow.core.excerpts import Box, Excerpt, Footage
from dyadflow.core.features import WHOLE_VIEW, NetworkInput
from dyadflow.errors import DyadflowError
from dyadflow.inference.network import Network
from dyadflow.inference.pictures import GREY, GlimpseReader, glimpse_of_clip
from dyadflow.io.networks import find_network
from dyadflow.io.video.frames import read_timed_frames, write_video
from networks import KINDS, torch, transformers, write_network
from scenes import texture

TAKES = NetworkInput(frames=4, side=32, is_by_frame=True, gain=(1, 1, 1), offset=(0, 0, 0))


def network_in(folder, **settings):
    return Network.of(NetworkParameters(model=str(folder), **settings))


def pictures_for(network, seed=0):
    frames, side, *_ = network.takes
    planes = [texture(side, side, 100 * seed + n) for n in range(3 * frames)]
    return np.reshape(planes, (frames, 3, side, side)).transpose(0, 2, 3, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_network_embeds_what_it_is_shown(kind, tmp_path):
    network = network_in(write_network(tmp_path, kind))
    one, again, other = (network.embed([pictures_for(network, seed)]) for seed in (0, 0, 1))
    assert len(one) == (network.parameters.frames if kind == "Dinov2Model" else 1)
    assert (one == again).all()
    assert abs(one - other).max() > 1e-3


def test_the_default_network_gives_what_transformers_does_and_nearly_that_in_8_bits():
    exact, quick = (
        network_in(NETWORK["model"], frames=8, precision=p) for p in ("float32", "int8")
    )
    pictures = pictures_for(exact)
    levels = (pictures / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.no_grad():
        whole = transformers.XCLIPModel.from_pretrained(exact.folder)
        expected = whole.vision_model(torch.tensor(levels).float().permute(0, 3, 1, 2))[1].numpy()
    np.testing.assert_allclose(exact.embed([pictures]), expected, atol=1e-3)
    assert np.corrcoef(quick.embed([pictures]).ravel(), expected.ravel())[0, 1] > 0.98


@pytest.mark.parametrize("may_use_kernel", [True, False])
def test_a_layer_in_8_bits_is_the_product_of_the_rounded_numbers(may_use_kernel, monkeypatch):
    from dyadflow.method.network import int8

    monkeypatch.setattr(int8, "HAS_KERNEL", int8.HAS_KERNEL and may_use_kernel)
    torch.manual_seed(0)
    layer, tokens = torch.nn.Linear(64, 8).requires_grad_(False), torch.randn(2, 5, 64)
    weight_step = layer.weight.abs().amax(1, keepdim=True) / 127
    least, most = tokens.aminmax(dim=2, keepdim=True)
    step = (most - least) / 127
    weights = (layer.weight / weight_step).round() * weight_step
    expected = (least + ((tokens - least) / step).round() * step) @ weights.T + layer.bias
    np.testing.assert_allclose(int8.Int8Linear(layer)(tokens), expected, atol=1e-4)


def test_patches_in_8_bits_are_nearly_the_convolution():
    from dyadflow.method.network.int8 import Int8Patches

    torch.manual_seed(0)
    layer = torch.nn.Conv2d(3, 5, (4, 2), stride=(4, 2)).requires_grad_(False)
    pictures = torch.randn(2, 3, 13, 8)
    np.testing.assert_allclose(Int8Patches(layer)(pictures), layer(pictures), atol=0.03)


def test_weights_are_known_by_their_content(tmp_path):
    _, first = find_network(NetworkParameters(model=str(write_network(tmp_path / "a"))))
    assert network_in(shutil.copytree(tmp_path / "a", tmp_path / "b"), digest=first.digest)
    write_network(tmp_path / "a", seed=1)
    (tmp_path / "b/preprocessor_config.json").write_text('{"image_mean": [0, 0, 0]}')
    for name in "ab":
        with pytest.raises(DyadflowError, match="other weights"):
            network_in(tmp_path / name, digest=first.digest)


def test_pickled_weights_are_refused(tmp_path):
    (write_network(tmp_path) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(DyadflowError, match="Other formats are not read"):
        network_in(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"num_hidden_layers": 2}, "lacks weights, such as encoder.layer.1"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, "cannot be loaded"),
        ({"image_size": None}, "takes no pictures"),
    ],
)
def test_a_network_that_does_not_fit_is_refused_and_its_code_never_runs(change, message, tmp_path):
    config = write_network(tmp_path) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(DyadflowError, match=message):
        (network := network_in(tmp_path)).embed([pictures_for(network)])
    assert not (tmp_path / "ran").exists()


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    """A minute whose left half has four levels of red for each second, and whose right is blue."""
    frames = np.zeros((600, 64, 128, 3), np.uint8)
    frames[:, :, :64, 0], frames[:, :, 64:, 2] = (0.4 * np.arange(600))[:, None, None], 200
    write_video(path := tmp_path_factory.mktemp("clock") / "clock.mp4", frames, 10)
    return path


def seconds_in(glimpse):
    return glimpse[:, 16, 4, 0] / 4


def test_a_clips_pictures_are_spread_over_it_and_show_its_view(clock):
    video = Footage(clock, Excerpt(10, 50))
    whole, right = (
        glimpse_of_clip(video, view, FrameParameters(), TAKES)
        for view in (WHOLE_VIEW, (0.6, 0, 0.4, 1))
    )
    assert seconds_in(whole) == pytest.approx([15, 25, 35, 45], abs=1.5)
    assert right.reshape(-1, 3).mean(axis=0) == pytest.approx([0, 0, 200], abs=5)


def test_the_network_is_not_shown_what_is_ignored(clock):
    ignoring, video = FrameParameters(ignore=[64, 0, 64, 64]), Footage(clock)
    (in_a_scan, _) = GlimpseReader(video, ignoring, TAKES)(Segment(8, 12, Box(0, 0, 128, 64)))
    for glimpse in glimpse_of_clip(video, WHOLE_VIEW, ignoring, TAKES), in_a_scan:
        assert (glimpse[:, :, 17:] == GREY).all()
        assert (glimpse[:, :, :12, 1] < 10).all()


def test_glimpses_show_their_times_after_a_jump_either_way_and_in_a_crop(clock):
    glimpses = GlimpseReader(
        Footage(clock, Excerpt(crop=(32, 0, 96, 64))), FrameParameters(), TAKES
    )
    for start in 4, 4, 8, 48, 12, 56:
        seen = np.vstack(glimpses(Segment(start, start + 4, Box(32, 0, 32, 64))))
        assert seconds_in(seen) == pytest.approx(start + np.arange(8) / 2, abs=0.8)


def test_overheard_frames_give_the_same_glimpses_and_old_ones_are_read_again(clock):
    alone, beside = (GlimpseReader(Footage(clock), FrameParameters(), TAKES) for _ in range(2))
    list(read_timed_frames(clock, 32, 1, on_frame=beside.overhear))
    for start in 52, 8:
        view = Segment(start, start + 4, Box(0, 0, 64, 64))
        assert np.array_equal(beside(view), alone(view))
