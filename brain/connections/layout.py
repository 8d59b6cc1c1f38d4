"""Puts groups on a plane as discs that do not overlap, and spreads each group's points over its disc."""

import math

import numpy as np
from numpy.typing import NDArray

from brain.connections.clusters import sums
from brain.connections.vectors import unit
from brain.connections.words import Floats, Integers

Positions = NDArray[np.float64]

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_STEPS = 300


def lay_out(points: Floats, groups: Integers) -> tuple[Positions, Positions]:
    """The position of each group and of each point, from -1 to 1."""
    radii = np.sqrt(np.bincount(groups))
    centres = _discs(unit(sums(points, groups)), radii)
    positions = np.zeros((len(points), 2))
    for group, centre in enumerate(centres):
        positions[groups == group] = centre + _spread(points[groups == group])
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    middle, scale = (low + high) / 2, (high - low).max() / 2
    return (centres - middle) / scale, (positions - middle) / scale


def _discs(subjects: Floats, radii: Positions) -> Positions:
    """Similar groups pull at each other, and those that touch push each other away."""
    if len(radii) == 1:
        return np.zeros((1, 2))
    apart = radii[:, None] + radii + max(2.5, 0.6 * radii.mean())
    np.fill_diagonal(apart, 0)
    pull = (subjects @ subjects.T).clip(0) ** 2 + 0.002
    np.fill_diagonal(pull, 0)
    pull /= pull.sum(axis=1, keepdims=True)
    # The spiral parts groups that the projection puts on one spot.
    centres = _principal(subjects) * 4 * math.hypot(*radii) + _spiral(len(radii))
    for step in range(_STEPS):
        centres += 0.1 * max(0, 1 - 1.25 * step / _STEPS) * (pull @ centres - 1.1 * centres)
        offsets = centres[:, None] - centres
        distances = np.linalg.norm(offsets, axis=2) + 1e-9
        centres += (offsets * ((apart - distances).clip(0) / distances / 2)[:, :, None]).sum(axis=1)
    distances = np.linalg.norm(centres[:, None] - centres, axis=2) + 1e-9
    return centres * max(1.0, float((apart / distances).max()))


def _spread(points: Floats) -> Positions:
    """Evenly spaced places, given out in strips, so that the points keep their order along their two main axes."""
    places, wanted = _spiral(len(points)), _principal(points)
    strips = np.arange(len(points)) // math.ceil(math.sqrt(len(points)))

    def in_strips(positions: Positions) -> Integers:
        across = np.argsort(positions[:, 0], kind="stable")
        return across[np.lexsort((positions[across, 1], strips))]

    spread = np.zeros_like(places)
    spread[in_strips(wanted)] = places[in_strips(places)]
    return spread


def _spiral(count: int) -> Positions:
    """As the seeds of a sunflower, within a radius of the root of `count`."""
    steps = np.arange(count)
    radii = np.sqrt(steps + 0.5) if count > 1 else np.zeros(1)
    return np.column_stack([radii * np.cos(steps * _GOLDEN_ANGLE), radii * np.sin(steps * _GOLDEN_ANGLE)])


def _principal(points: Floats) -> Positions:
    """Along the two directions in which the points differ most."""
    centred = points - points.mean(axis=0)
    axes = np.random.default_rng(0).standard_normal((points.shape[1], 2), np.float32)
    for _ in range(12):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    return np.asarray(centred @ axes, np.float64)
