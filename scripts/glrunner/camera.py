"""The player's view, as the two matrices that core shaders get."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
NEAR = 0.05


@dataclass(frozen=True)
class Camera:
    """Angles are in degrees, as in the game: yaw 0 faces +z, 180 faces -z, and a positive pitch looks down."""

    position: tuple[float, ...] = (0.0, 0.0, 0.0)
    yaw: float = 180.0
    pitch: float = 0.0
    fov: float = 70.0
    far: float = 512.0

    def model_view(self) -> Matrix:
        """A rotation only: the game's vertices are relative to the camera already."""
        yaw, pitch = math.radians((self.yaw + 180) % 360), math.radians(self.pitch)
        turn, tilt = np.identity(4), np.identity(4)
        turn[0:3:2, 0:3:2] = [[math.cos(yaw), math.sin(yaw)], [-math.sin(yaw), math.cos(yaw)]]
        tilt[1:3, 1:3] = [[math.cos(pitch), -math.sin(pitch)], [math.sin(pitch), math.cos(pitch)]]
        return tilt @ turn

    def projection(self, aspect: float, reverse: bool, zero_to_one: bool) -> Matrix:
        ends = [0.0 if zero_to_one else -1.0, 1.0]
        at_near, at_far = reversed(ends) if reverse else ends
        # After the division by w, clip z is `offset + slope / distance`.
        slope = (at_near - at_far) / (1 / NEAR - 1 / self.far)
        offset = at_far - slope / self.far
        zoom = 1 / math.tan(math.radians(self.fov) / 2)
        return np.array([[zoom / aspect, 0, 0, 0], [0, zoom, 0, 0], [0, 0, -offset, slope], [0, 0, -1, 0]])


def screen_projection(width: int, height: int) -> Matrix:
    """The `ProjMat` of post passes."""
    return np.array([[2 / width, 0, 0, -1], [0, 2 / height, 0, -1], [0, 0, -2 / 999.9, -1000.1 / 999.9], [0, 0, 0, 1]])
