"""What the game has drawn by the time an effect runs: `main` and the layers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .camera import Camera
from .device import Device, Target
from .effect import LAYERS, MAIN
from .versions import Version, far_depth

TARGETS = [MAIN, *(name for layers in LAYERS.values() for name in layers.values())]
WITH_MAIN_DEPTH = [MAIN, "minecraft:translucent", "minecraft:item_entity", "minecraft:particles"]


class Pixel(NamedTuple):
    """Stands for what a core shader that is not run here would draw, from a frame on."""

    frame: int
    target: str
    x: int
    y: int
    colour: bytes


class World:
    """`picture` and `depth` have their bottom row first."""

    def __init__(
        self, device: Device, version: Version, camera: Camera, picture: NDArray[np.uint8], depth: NDArray[np.float32]
    ) -> None:
        self.device, self.version, self.camera = device, version, camera
        self.size = picture.shape[1], picture.shape[0]
        self.picture, self.depth = picture.tobytes(), depth.tobytes()
        self.targets: dict[str, Target] = {}
        self.target(MAIN)

    def target(self, name: str) -> Target:
        if name not in self.targets:
            self.targets[name] = Target(self.device, self.size, (0, 0, 0, 0), far_depth(self.version))
        return self.targets[name]

    def begin_frame(self) -> None:
        for name, target in self.targets.items():
            target.with_depth.clear(depth=far_depth(self.version))
            if name in WITH_MAIN_DEPTH:
                target.depth.write(self.depth)
        self.targets[MAIN].colour.write(self.picture)

    def draw(self, pixel: Pixel) -> None:
        if pixel.target in self.targets and 0 <= pixel.x < self.size[0] and 0 <= pixel.y < self.size[1]:
            self.targets[pixel.target].colour.write(pixel.colour, viewport=(pixel.x, pixel.y, 1, 1))
