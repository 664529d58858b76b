from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy import linalg

from dyadflow.method.descriptors import describe_tracks, log_euclidean
from dyadflow.method.pixel_features import pixel_features
from dyadflow.method.pyramid import pyramid
from dyadflow.method.tunnels import tunnel_covariances
from dyadflow.parameters import DescriptorParameters
from scenes import straight_tracks, texture


def plain_features(image, flow):
    grey, u, v = (np.pad(a.astype(float), 1, "edge") for a in (image, flow[..., 0], flow[..., 1]))
    (iy, ix), (uy, ux), (vy, vx) = map(np.gradient, (grey, u, v))
    iyy, ixx = (np.roll(grey, 1, axis) - 2 * grey + np.roll(grey, -1, axis) for axis in (0, 1))
    gradient = [
        abs(ix),
        abs(iy),
        abs(ixx),
        abs(iyy),
        np.hypot(ix, iy),
        np.arctan2(abs(iy), abs(ix)),
    ]
    return np.array([*gradient, u, v, ux, vx, uy, vy])[:, 1:-1, 1:-1]


def plain_covariance(frames, flows, points, start, scale):
    pixels = []
    for time, point in enumerate(points[:-1], start):
        image = pyramid(frames[time], 8)[scale]
        size = np.array(image.shape[::-1])
        zoom = size / frames[time].shape[::-1]
        features = plain_features(image, cv2.resize(flows[time] * zoom, image.shape[::-1]))
        x, y = np.clip(np.rint((point + 0.5) * zoom - 8), 0, size - 16).astype(int)
        pixels.append(features[:, y : y + 16, x : x + 16].reshape(12, -1))
    return np.cov(np.hstack(pixels))


@pytest.mark.parametrize("region", [np.s_[0:40, 0:50], np.s_[5:30, 7:50], np.s_[1:39, 0:17]])
def test_pixel_features_agree_with_their_formulas(region):
    image = texture(40, 50)
    flow = np.random.default_rng(0).normal(size=(40, 50, 2)).astype(np.float32)
    expected = plain_features(image, flow)[:, *region]
    assert pixel_features(image, flow, *region) == pytest.approx(expected, abs=1e-3)


def test_tunnel_covariance_is_that_of_the_tunnels_pixels():
    rng = np.random.default_rng(0)
    frames = [texture(72, 96, seed) for seed in range(20)]
    # A large mean flow would ruin raw single-precision moments.
    flows = rng.normal(60, 1, (20, 24, 32, 2)).astype(np.float32)
    origins, velocities = (
        [[40, 30], [1, 2], [80, 60], [30, 50]],
        [[1.3, 0.4], [1, 0], [1, 0.7], [2, -2]],
    )
    tracks = straight_tracks(origins, velocities, start=[0, 2, 2, 5])
    tracks = replace(tracks, scale=np.array([0, 0, 1, 2], np.int8))
    found = tunnel_covariances(frames, flows, tracks, 16)
    for covariance, *track in zip(found, tracks.points, tracks.start, tracks.scale, strict=True):
        assert covariance == pytest.approx(plain_covariance(frames, flows, *track), abs=2e-3)


def test_descriptors_keep_the_log_euclidean_distance():
    samples = np.random.default_rng(0).normal(size=(2, 12, 40))
    covariances = samples @ samples.mT
    a, b = (linalg.logm(covariance + 0.1 * np.eye(12)) for covariance in covariances)
    vectors = log_euclidean(covariances, floor=0.1)
    assert vectors.shape == (2, 78)
    assert vectors[0, [0, 1, 12]] == pytest.approx([a[0, 0], 2**0.5 * a[0, 1], a[1, 1]], rel=1e-5)
    assert np.linalg.norm(vectors[0] - vectors[1]) == pytest.approx(np.linalg.norm(a - b), rel=1e-5)


def test_a_flat_region_gives_the_floor():
    frames, flows = np.full((16, 48, 48), 90, np.uint8), np.full((15, 16, 16, 2), 3.3, np.float32)
    parameters = DescriptorParameters()
    found = describe_tracks(frames, flows, straight_tracks([[9, 9]], [[1, 1]], [0]), parameters)
    expected = np.log(parameters.eigenvalue_floor) * np.eye(12)[np.triu_indices(12)]
    assert found[0] == pytest.approx(expected, abs=1e-3)


def test_descriptors_are_finite_across_a_shot_cut():
    frames = [np.zeros((48, 48), np.uint8)] * 8 + [texture(48, 48)] * 8
    flows = np.zeros((15, 16, 16, 2), np.float32)
    flows[7] = 500
    tracks = straight_tracks([[9, 9]], [[1, 1]], [0])
    found = describe_tracks(frames, flows, tracks, DescriptorParameters(eigenvalue_floor=1e-12))
    assert np.isfinite(found).all()
