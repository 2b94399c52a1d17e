"""OpenGL: textures, and a program that covers its target."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import moderngl
import numpy as np
from PIL import Image

from . import Refused

FILTERS = {
    "nearest": (moderngl.NEAREST, moderngl.NEAREST),
    "linear": (moderngl.LINEAR, moderngl.LINEAR),
    "mipmap": (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR),
}


class Tick(NamedTuple):
    index_: int
    time: float
    delta: float


class Read(NamedTuple):
    texture: moderngl.Texture
    filter: str = "linear"
    repeats: bool = False


class Device:
    def __init__(self) -> None:
        # Mesa must be asked to set every variable to zero, as WebGL does, and to mix old GLSL with new.
        os.environ.update(glsl_zero_init="true", allow_glsl_compat_shaders="true")
        settings: dict[str, Any] = {"backend": "egl"}
        self.gl = moderngl.create_context(require=330, standalone=True, **settings)
        self.corners = self.gl.buffer(np.array([-1, -1, 1, -1, -1, 1, 1, 1], "f4").tobytes())
        self.samplers = {
            (name, repeats): self.gl.sampler(repeat_x=repeats, repeat_y=repeats, filter=modes)
            for name, modes in FILTERS.items()
            for repeats in (False, True)
        }

    def image(self, path: Path, is_upright: bool = True) -> moderngl.Texture:
        rows = np.asarray(Image.open(path).convert("RGBA"))
        return self.gl.texture((rows.shape[1], rows.shape[0]), 4, (rows[::-1] if is_upright else rows).tobytes())

    def rows(self, width: int, values: Iterable[float]) -> moderngl.Texture:
        """Each row has one value in all its channels."""
        texels = np.array([[value] * 4 * width for value in values], "f4")
        return self.gl.texture((width, len(texels)), 4, texels.tobytes(), dtype="f4")

    def target(self, size: tuple[int, int], is_float: bool) -> moderngl.Framebuffer:
        target = self.gl.framebuffer([self.gl.texture(size, 4, dtype="f4" if is_float else "f1")])
        target.clear()
        return target


def texture_of(target: moderngl.Framebuffer) -> moderngl.Texture:
    texture = target.color_attachments[0]
    assert isinstance(texture, moderngl.Texture)
    return texture


class Program:
    def __init__(self, device: Device, versions: Iterable[tuple[str, str]]) -> None:
        """`versions` are pairs of a vertex and a fragment shader. The first that compiles counts."""
        self.device, logs = device, []
        for vertex, fragment in versions:
            try:
                self.linked = device.gl.program(vertex_shader=vertex, fragment_shader=fragment)
            except moderngl.Error as error:
                logs.append(next((line for line in str(error).splitlines() if "error" in line), "it does not link"))
            else:
                self.corners = device.gl.vertex_array(self.linked, [(device.corners, "2f", "runner_corner")])
                return
        raise Refused(logs[0])

    def draw(self, target: moderngl.Framebuffer, values: Mapping[str, Any], reads: Mapping[str, Read]) -> None:
        for unit, read in enumerate(reads.values()):
            read.texture.use(unit)
            self.device.samplers[read.filter, read.repeats].use(unit)
        for name, value in {**values, **{name: unit for unit, name in enumerate(reads)}}.items():
            uniform: Any = self.linked.get(name, None)
            if uniform:
                # The driver drops the items of an array that come after the last that is read.
                numbers = np.resize(value, uniform.array_length * uniform.dimension)
                uniform.write(numbers.astype("f4" if uniform.fmt.endswith("f") else "i4").tobytes())
        target.use()
        self.corners.render(moderngl.TRIANGLE_STRIP)
