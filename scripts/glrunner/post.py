"""Draws an effect's passes."""

from collections.abc import Sequence

import moderngl
import numpy as np
from PIL import Image

from . import Refused, blend, blocks
from .camera import screen_projection
from .device import QUAD_INDICES, Program, Read, Target
from .effect import Effect, Input, Pass
from .packs import Stack
from .versions import Version, far_depth
from .world import World


def passes_that_run(effect: Effect, version: Version) -> list[int]:
    """From 1.21.2, only those whose output leads to one of the game's targets or to a persistent one."""
    unread = {name for name, declared in effect.targets.items() if not declared.persistent}
    running = list[int]()
    for number, step in reversed(list(enumerate(effect.passes))):
        if version < (1, 21, 2) or step.output not in unread:
            running.insert(0, number)
            unread -= {read.target for read in step.inputs}
    return running


class Draw:
    """One pass, compiled."""

    def __init__(self, world: World, stack: Stack, step: Pass, targets: dict[str, Target]) -> None:
        self.world, self.version, self.step = world, stack.version, step
        self.output = targets[step.output]
        supplied = ["SamplerInfo", "Globals", *step.samplers, *step.blocks]
        self.program = Program(world.device, stack, (step.vertex, step.fragment), step.defines, supplied)
        for name, uniform in step.loose.items():
            if uniform.set_by_pass and name not in self.program.uniforms and self.version < (1, 21, 5):
                raise Refused(f"{self.program.name}: a pass sets {name}, which the shaders do not use")
        reads = {read.sampler: self.resolve(stack, read, targets) for read in step.inputs}
        self.reads = {name: reads.get(name, world.device.blank) for name in step.samplers}
        self.sizes = {"OutSize": self.output.size}
        for read in step.inputs:
            declared = read.texture and self.version < (1, 21, 6)
            self.sizes[read.size_uniform] = read.declared_size if declared else reads[read.sampler].texture.size
        self.sampler_info = np.array(
            [self.output.size, *(read.texture.size for read in reads.values())], "f4"
        ).tobytes()
        self.geometry = self.make_geometry()

    def resolve(self, stack: Stack, read: Input, targets: dict[str, Target]) -> Read:
        own_state = self.version >= (1, 21, 11)
        if read.texture:
            texture = self.world.device.texture(np.asarray(Image.open(stack.file(read.texture)).convert("RGBA")))
            meta = f"{read.texture}.mcmeta"
            clamp = own_state or (stack.find(meta) and stack.json(meta).get("texture", {}).get("clamp"))
            return Read(texture, read.bilinear, repeat=not clamp)
        if read.depth:
            return Read(targets[read.target].depth, read.bilinear and own_state)
        last = [other for other in self.step.inputs if other.target == read.target][-1]
        return Read(targets[read.target].colour, read.bilinear if own_state else last.bilinear)

    def make_geometry(self) -> moderngl.VertexArray:
        gl = self.world.device.gl
        if self.version >= (1, 21, 9):
            triangle = gl.vertex_array(self.program.linked, [])
            triangle.vertices = 3
            return triangle
        w, h, z = (*self.output.size, 500) if self.version < (1, 21, 5) else (1, 1, 0)
        corners = gl.buffer(np.array([0, 0, z, w, 0, z, w, h, z, 0, h, z], "f4").tobytes())
        content = [(corners, "3f", "Position")] if "Position" in self.program.linked else []
        return gl.vertex_array(self.program.linked, content, index_buffer=gl.buffer(QUAD_INDICES.tobytes()))

    def set_loose_uniforms(self, seconds: float) -> None:
        loose = self.step.loose
        for name, uniform in loose.items():
            self.program.set(name, uniform.values, uniform.integer)
        built_in: dict[str, Sequence[float]] = {
            "ProjMat": list(screen_projection(*self.world.size).T.flat),
            "ScreenSize": self.world.size,
        }
        if self.version < (1, 21, 2):
            built_in |= {"Time": [seconds % 1], **self.sizes}
        else:
            built_in["GameTime"] = [blocks.game_time(seconds)]
            built_in |= {
                name: size for name, size in self.sizes.items() if not (name in loose and loose[name].set_by_pass)
            }
        for name, values in built_in.items():
            if name in loose or self.version >= (1, 21, 5):
                self.program.set(name, values)

    def run(self, seconds: float, shared: dict[str, bytes]) -> None:
        gl = self.world.device.gl
        if self.version < (1, 21, 5):
            self.output.with_depth.use()
            self.output.with_depth.clear(depth=1.0)
            gl.enable_only(moderngl.CULL_FACE | moderngl.DEPTH_TEST)
            gl.depth_func = "1"
        else:
            self.output.without_depth.use()
            gl.enable_only(moderngl.CULL_FACE)
        if self.step.blend:
            blend.enable(gl, self.step.blend)
        if self.version < (1, 21, 6):
            self.set_loose_uniforms(seconds)
        self.program.bind(self.reads, {**shared, "SamplerInfo": self.sampler_info, **self.step.blocks})
        self.geometry.render(moderngl.TRIANGLES)


class Chain:
    """An effect with its targets. In 1.21.2 to 1.21.4 they keep their contents by name, as packs hope of the pool."""

    def __init__(self, world: World, stack: Stack, effect: Effect) -> None:
        self.world = world
        self.targets: dict[str, Target] = {}
        for name, declared in effect.targets.items():
            size = declared.width or world.size[0], declared.height or world.size[1]
            self.targets[name] = Target(world.device, size, declared.clear, far_depth(world.version))
        for name in {name for step in effect.passes for name in targets_of(step)} - set(self.targets):
            self.targets[name] = world.target(name)
        # The game compiles even the passes that it skips.
        draws = [Draw(world, stack, step, self.targets) for step in effect.passes]
        self.draws = [draws[number] for number in passes_that_run(effect, world.version)]
        used = {name for draw in self.draws for name in targets_of(draw.step)}
        self.cleared = {
            name: declared.clear
            for name, declared in effect.targets.items()
            if name in used and not declared.persistent and world.version >= (1, 21, 5)
        }

    def run(self, seconds: float) -> None:
        world = self.world
        shared = {"Globals": blocks.globals_block(world.version, world.size, seconds, world.camera)}
        if world.version < (26, 3):
            shared |= {"Projection": blocks.columns(screen_projection(*world.size)), "Fog": blocks.NO_FOG}
        for name, colour in self.cleared.items():
            self.targets[name].without_depth.clear(color=colour)
        for draw in self.draws:
            draw.run(seconds, shared)


def targets_of(step: Pass) -> list[str]:
    return [step.output, *(read.target for read in step.inputs if read.target)]
