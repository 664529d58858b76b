from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import orthogonal_mp
from sklearn.preprocessing import normalize

from dyadflow.config.parameters import VideoParameters
from dyadflow.config.schema import load_config
from dyadflow.core.features import Flow
from dyadflow.method.channels.channel import describe_trajectories
from dyadflow.method.coding.dictionary import learn_dictionaries
from dyadflow.method.coding.encoder import Encoder
from dyadflow.method.coding.roots import normalise_roots
from dyadflow.method.coding.signals import places
from scenes import described, straight_tracks, texture


@pytest.fixture
def clip():
    descriptors = np.random.default_rng(0).normal(size=(600, 78)) * np.linspace(1, 5, 78) + 5
    return described(descriptors.astype(np.float32), groups=np.arange(600) % 7 // 3)


def learn(clip, codes=None, **dictionary):
    return encoder_of(
        clip, VideoParameters(dictionary={"atoms": 20} | dictionary, codes=codes or {})
    )


def encoder_of(clip, parameters):
    dictionaries = learn_dictionaries([clip], 1, parameters.dictionary, seed=0)
    return Encoder(dictionaries, parameters.descriptors, parameters.dictionary, parameters.codes)


def whitened(clip, encoder):
    dictionary = encoder.dictionaries["covariance"]
    return (clip.channels["covariance"] - dictionary.mean) @ dictionary.whitening, dictionary.atoms


def test_full_whitening_gives_equal_variances_that_sum_to_one(clip):
    points, _ = whitened(clip, learn(clip, whitening=1, dimensions=10))
    assert points.mean(axis=0) == pytest.approx(0, abs=1e-4)
    assert np.cov(points.T) == pytest.approx(np.eye(10) / 10, abs=1e-3)


@pytest.mark.parametrize("pooling", ["mean", "residuals"])
@pytest.mark.parametrize("method", ["k-svd", "k-means"])
def test_an_instance_pools_the_codes_of_its_group(clip, method, pooling):
    given = {"sparsity": 3, "pooling": pooling, "power": 0.5}
    encoder = learn(clip, given, method=method, place=0.3)
    points, atoms = whitened(clip, encoder)
    points = normalize(np.hstack([points, 0.3 * places(clip)])).astype(float)
    if method == "k-svd":
        codes = orthogonal_mp(atoms.T.astype(float), points.T, n_nonzero_coefs=3).T
    else:
        codes = np.eye(20)[cdist(points, atoms).argmin(axis=1)]
    if pooling == "residuals":
        codes = (codes[:, :, None] * (points - codes @ atoms)[:, None]).reshape(600, -1)
    pooled = np.array([codes[clip.cluster == group].mean(axis=0) for group in range(3)])
    expected = normalize(np.sign(pooled) * np.sqrt(abs(pooled)))
    assert encoder.encode(clip) == pytest.approx(expected, abs=abs(expected).max() / 120)
    empty = described(clip.channels["covariance"][:0])
    assert encoder.encode(empty).shape == (0, expected.shape[1])
    assert encoder.blocks == {"covariance": expected.shape[1]}


def test_a_clip_and_its_mirror_image_differ_only_in_handedness():
    rng, parameters = np.random.default_rng(0), load_config({"trajectories": {"height": 72}})
    frames = np.array([texture(72, 96, seed) for seed in range(20)])
    flows = rng.normal(0, 1, (20, 24, 32, 2)).astype(np.float32)
    starts = np.sort(rng.integers(0, 12, 300))
    tracks = straight_tracks(rng.uniform(15, 60, (300, 2)), rng.normal(size=(300, 2)), starts, 8)
    image = replace(tracks, points=tracks.points * [-1, 1] + [95, 0])
    clip, mirror = (
        describe_trajectories(
            seen, map(Flow, moved), tracked, np.zeros(300, int), parameters.descriptors
        )
        for seen, moved, tracked in (
            (frames, flows, tracks),
            (frames[..., ::-1].copy(), flows[:, :, ::-1] * np.float32([-1, 1]), image),
        )
    )
    assert set(clip.side) == {-1, 1}
    assert (clip.side == -mirror.side).all()
    # Learned from other tracks, since around the centres of its own a clip's residuals sum to zero,
    # and normalising would blow their rounding errors up to unit length.
    encoder = encoder_of(clip[np.arange(150)], parameters)
    clip, mirror = clip[np.arange(150, 300)], mirror[np.arange(150, 300)]
    (bag,), (other,) = (encoder.encode(one) for one in (clip, mirror))
    assert sum(encoder.blocks.values()) == len(bag)
    assert (last := sum(encoder.handedness.values())) == 3 * 48
    assert bag[:-last] @ other[:-last] == pytest.approx(1, abs=0.01)  # and so of unit length
    assert cdist([bag[:-last]], [other[:-last]], "cosine") < 0.001
    assert bag[-last:] @ other[-last:] == pytest.approx(-(0.3**2), abs=0.002)


def test_places_know_neither_the_framing_nor_the_start_nor_the_resolution(clip):
    moved = replace(clip, centre=clip.centre * [2, 2, 1] + [50, 20, 300], frame_height=240)
    assert places(moved) == pytest.approx(places(clip), abs=1e-5)
    drifting = replace(clip, centre=clip.centre + clip.centre[:, 2:] * [2, 0, 0])
    middle = abs(clip.centre[:, 2] - 20) < 8
    assert places(drifting)[middle] == pytest.approx(places(clip)[middle], abs=0.05)


def test_training_clips_without_motion_give_a_dictionary_that_sees_nothing(clip):
    dictionary = learn(described(clip.channels["covariance"][:0])).dictionaries["covariance"]
    assert not (clip.channels["covariance"] @ dictionary.whitening).any()


@pytest.mark.parametrize("power", [0.05, 0.35, 1])
def test_the_quick_roots_are_the_plain_ones(power):
    rows = np.random.default_rng(0).normal(size=(4, 500)) * np.logspace(-9, 6, 500)
    rows[0], rows[:, ::7] = 0, 0
    expected = np.sign(rows) * abs(rows) ** power
    expected[1:] *= 0.5 / np.linalg.norm(expected[1:], axis=1, keepdims=True)
    normalise_roots(rows := rows.astype(np.float32), power, 0.5)
    assert rows == pytest.approx(expected, rel=1e-5)
