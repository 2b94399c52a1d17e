"""OpenGL: the context, targets, and programs with what they bind."""

import ctypes
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from . import Refused, glsl
from .effect import Colour
from .packs import Stack

GL_LOWER_LEFT = 0x8CA1
GL_ZERO_TO_ONE = 0x935F
QUAD_INDICES = np.array([0, 1, 2, 2, 3, 0], "i4")


class Read(NamedTuple):
    texture: moderngl.Texture
    bilinear: bool = False
    repeat: bool = False


class Device:
    def __init__(self, zero_to_one: bool) -> None:
        settings: dict[str, Any] = {"backend": "egl"}
        self.gl = moderngl.create_context(require=330, standalone=True, **settings)
        self.zero_to_one = zero_to_one
        if zero_to_one:
            # moderngl has no glClipControl.
            clip_control = ctypes.CDLL("libGL.so.1").glClipControl
            clip_control(GL_LOWER_LEFT, GL_ZERO_TO_ONE)
        self.samplers = {
            (bilinear, repeat): self.gl.sampler(repeat_x=repeat, repeat_y=repeat, filter=(mode, mode))
            for bilinear, mode in ((False, moderngl.NEAREST), (True, moderngl.LINEAR))
            for repeat in (False, True)
        }
        self.blank = Read(self.texture(np.zeros((1, 1, 4), "u1")))

    def texture(self, rows: NDArray[np.uint8]) -> moderngl.Texture:
        return self.gl.texture((rows.shape[1], rows.shape[0]), 4, rows.tobytes())


class Target:
    """RGBA8 with a depth buffer."""

    def __init__(self, device: Device, size: tuple[int, int], clear: Colour, depth: float) -> None:
        self.size = size
        self.colour = device.gl.texture(size, 4)
        self.depth = device.gl.depth_texture(size)
        self.with_depth = device.gl.framebuffer([self.colour], self.depth)
        self.without_depth = device.gl.framebuffer([self.colour])
        self.with_depth.clear(color=clear, depth=depth)

    def read(self) -> NDArray[np.uint8]:
        """The bottom row comes first."""
        return np.frombuffer(self.colour.read(), "u1").reshape(self.size[1], self.size[0], 4)


class Program:
    def __init__(
        self,
        device: Device,
        stack: Stack,
        paths: tuple[str, str],
        defines: Mapping[str, str],
        supplied: Collection[str],
    ) -> None:
        self.device = device
        self.name = " with ".join(paths) + "".join(f", {name}" for name in defines)
        if device.zero_to_one and stack.version >= (26, 3):
            defines = {**defines, "RENDERPEARL_DEPTH_IS_ZERO_TO_ONE": ""}
        vertex, fragment = (glsl.source(stack, path, defines, supplied) for path in paths)
        try:
            self.linked = device.gl.program(vertex_shader=vertex, fragment_shader=fragment)
        except moderngl.Error as error:
            log = str(error)
            raise Refused(f"{self.name}: {first_error(log, vertex if 'vertex_shader' in log else fragment)}") from error
        members = {name: self.linked[name] for name in self.linked}
        self.uniforms = {name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)}
        self.buffers: dict[str, moderngl.Buffer] = {}
        for name, member in members.items():
            if isinstance(member, moderngl.UniformBlock):
                member.binding = len(self.buffers)
                self.buffers[name] = device.gl.buffer(reserve=member.size, dynamic=True)

    def bind(self, reads: Mapping[str, Read], blocks: Mapping[str, bytes]) -> None:
        """A sampler that is not among `reads` stays on unit 0, and what a block lacks is zero."""
        active = {name: read for name, read in reads.items() if name in self.uniforms}
        for unit, read in enumerate(active.values() or [self.device.blank]):
            read.texture.use(unit)
            self.device.samplers[read.bilinear, read.repeat].use(unit)
        for unit, name in enumerate(active):
            self.uniforms[name].value = unit
        for binding, (name, buffer) in enumerate(self.buffers.items()):
            buffer.write(blocks.get(name, b"")[: buffer.size].ljust(buffer.size, b"\0"))
            buffer.bind_to_uniform_block(binding)

    def set(self, name: str, values: Sequence[float], integer: bool = False) -> None:
        """Like glUniform, this does nothing if the shader has another type."""
        uniform: Any = self.uniforms.get(name)
        if uniform and uniform.dimension == len(values) and uniform.fmt.endswith("f") != integer:
            data = np.array(values).astype("i4" if integer else "f4").tobytes()
            uniform.write(data.ljust(len(data) * uniform.array_length, b"\0"))


def first_error(log: str, text: str) -> str:
    """The driver counts lines after the includes, so quote the line."""
    line = next((line for line in log.splitlines() if "error" in line), " ".join(log.split()))
    if not (found := re.match(r"\d+:(\d+)\(\d+\): (?:preprocessor )?error: (.*)", line)):
        return line
    if found[2].startswith("#error"):
        return found[2].removeprefix("#error").strip()
    return f"{found[2]}, in `{''.join(text.splitlines()[int(found[1]) - 1 :][:1]).strip()}`"
