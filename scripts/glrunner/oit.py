"""Draws particles by order-independent transparency, from 26.3.

The pack's shaders run on the device, for one colour at a time. The sums are made here, because llvmpipe rounds a
16-bit float target towards zero, and which bytes survive the sum depends on rounding to the nearest.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .device import Read
from .effect import MAIN
from .packs import Stack
from .particles import ParticleProgram
from .world import World

OPAQUE_BELOW = 0.02


class UnorderedParticles:
    def __init__(self, world: World, stack: Stack) -> None:
        gl = world.device.gl
        self.main = world.target(MAIN)
        self.scratch = gl.framebuffer([gl.texture(world.size, 4, dtype="f4")], self.main.depth)
        self.scratch.depth_mask = False
        self.in_front = gl.texture(world.size, 1, dtype="f4")
        self.absorb = ParticleProgram(world, stack, ["OIT", "OIT_ALPHA_ONLY", "OIT_TRANSMITTANCE"])
        extra = {"RunnerTransmittance": Read(self.in_front)}
        self.accumulate = ParticleProgram(world, stack, ["OIT", "OIT_ACCUMULATE"], extra)

    def fragments(self, program: ParticleProgram, colour: bytes, seconds: float) -> NDArray[np.float32]:
        """What one particle writes, and zero elsewhere."""
        self.scratch.use()
        self.scratch.clear()
        program.draw([colour], seconds, blended=False)
        return np.frombuffer(self.scratch.read(components=4, dtype="f4"), "f4").reshape(-1, 4)

    def draw(self, colours: Sequence[bytes], seconds: float) -> None:
        counts = Counter(colours)
        phases = np.array([self.fragments(self.absorb, colour, seconds) for colour in counts])
        absorbance, depths = phases[..., 0] * np.array([*counts.values()])[:, None], phases[..., 1]
        covered = absorbance.any(axis=0)
        outputs = {}
        for colour, depth in zip(counts, depths, strict=True):
            # Depth is reversed, so what is in front has more.
            self.in_front.write(np.exp(-(absorbance * (depths > depth)).sum(axis=0)).astype("f4").tobytes())
            outputs[colour] = self.fragments(self.accumulate, colour, seconds)[covered]
        total = np.zeros((covered.sum(), 4), "f2")
        for colour in colours:
            total += outputs[colour].astype("f2")

        transmittance = np.exp(-absorbance.sum(axis=0))[covered, None]
        coverage = np.where(transmittance < OPAQUE_BELOW, 1, 1 - transmittance)
        mean = (total[:, :3].astype("f4") / np.maximum(total[:, 3:].astype("f4"), 1e-8)).clip(0, 1)
        picture = self.main.read().reshape(-1, 4).copy()
        picture[covered, :3] = np.round(255 * mean * coverage + picture[covered, :3] * (1 - coverage))
        self.main.colour.write(picture.tobytes())
