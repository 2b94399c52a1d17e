"""Draws particles through the pack's `core/particle` shaders, from 1.21.6."""

from collections.abc import Mapping, Sequence

import moderngl
import numpy as np

from . import blend, blocks
from .device import QUAD_INDICES, Program, Read
from .packs import Stack
from .world import World

SHADERS = "minecraft/shaders/core/particle.vsh", "minecraft/shaders/core/particle.fsh"
BLOCKS = ["DynamicTransforms", "Projection", "Fog", "Globals"]
VERTEX = np.dtype([("Position", "f4", 3), ("UV0", "f4", 2), ("Color", "u1", 4), ("UV2", "i2", 2)])
LAYOUTS = {"Position": "3f", "UV0": "2f", "Color": "4f1", "UV2": "2i2"}
CORNERS = np.array([[1, -1], [1, 1], [-1, 1], [-1, -1]])
DISTANCE = 0.5
HALF_WIDTH = 0.1
DAYLIGHT = 0, 240


class ParticleProgram:
    """The particle shaders under one set of defines."""

    def __init__(self, world: World, stack: Stack, flags: Sequence[str] = (), extra: Mapping[str, Read] = {}) -> None:
        self.world = world
        # A ring, and a light that is not white: a marker that keeps its sprite or is lit comes out wrong.
        y, x = np.mgrid[:16, :16] - 7.5
        ring = np.dstack([np.full((16, 16, 3), 255), 255 * (abs(np.hypot(x, y) - 5) < 2)]).astype("u1")
        self.reads = {"Sampler0": Read(world.device.texture(ring)), **extra}
        if not ("OIT_ALPHA_ONLY" in flags and world.version >= (26, 4)):
            light = world.device.texture(np.full((16, 16, 4), (250, 245, 235, 255), "u1"))
            self.reads["Sampler2"] = Read(light, bilinear=True)
        self.program = Program(world.device, stack, SHADERS, dict.fromkeys(flags, ""), [*BLOCKS, *self.reads])

    def uniform_blocks(self, seconds: float) -> dict[str, bytes]:
        version, size, camera = self.world.version, self.world.size, self.world.camera
        projection = camera.projection(size[0] / size[1], version >= (26, 2), self.world.device.zero_to_one)
        # These versions do not bind it for particles, so the slot holds what an entity's draw left there.
        stale = (1, 21, 9) <= version < (26, 2)
        return {
            "DynamicTransforms": blocks.dynamic_transforms(version, camera),
            "Projection": blocks.columns(projection),
            "Fog": blocks.NO_FOG,
            "Globals": blocks.LIGHTING if stale else blocks.globals_block(version, size, seconds, camera),
        }

    def draw(self, colours: Sequence[bytes], seconds: float, blended: bool) -> None:
        """Draws a quad just before the eyes for each colour, in order, into the framebuffer in use."""
        gl = self.world.device.gl
        vertices = np.zeros((len(colours), 4), VERTEX)
        in_view = np.column_stack([HALF_WIDTH * CORNERS, [-DISTANCE] * 4])
        vertices["Position"] = in_view @ self.world.camera.model_view()[:3, :3]
        vertices["UV0"] = (1 + CORNERS * (1, -1)) / 2
        vertices["Color"] = np.frombuffer(b"".join(colours), "u1").reshape(-1, 1, 4)
        vertices["UV2"] = DAYLIGHT
        buffer = gl.buffer(vertices.tobytes())
        indices = gl.buffer(np.add.outer(4 * np.arange(len(colours)), QUAD_INDICES).astype("i4").tobytes())
        # The driver drops the attributes that a phase does not use.
        used = [name for name in LAYOUTS if name in self.program.linked]
        layout = " ".join(LAYOUTS[name] if name in used else f"{VERTEX[name].itemsize}x" for name in LAYOUTS)
        quads = gl.vertex_array(self.program.linked, [(buffer, layout, *used)] if used else [], index_buffer=indices)

        gl.enable_only(moderngl.CULL_FACE | moderngl.DEPTH_TEST)
        gl.depth_func = ">=" if self.world.version >= (26, 2) else "<="
        if blended:
            blend.enable(gl, blend.TRANSLUCENT)
        self.program.bind(self.reads, self.uniform_blocks(seconds))
        quads.render(moderngl.TRIANGLES)
        for resource in (quads, indices, buffer):
            resource.release()


class BlendedParticles:
    """Each particle is blended over the ones before it, and writes its depth."""

    def __init__(self, world: World, stack: Stack) -> None:
        self.program = ParticleProgram(world, stack)
        self.target = world.target("minecraft:main" if world.version >= (26, 3) else "minecraft:particles")

    def draw(self, colours: Sequence[bytes], seconds: float) -> None:
        self.target.with_depth.use()
        self.program.draw(colours, seconds, blended=True)
