"""The bytes of uniform blocks. Shaders read them by offset, whatever they call the members."""

import math
import struct
from typing import Any

import numpy as np

from .camera import Camera, Matrix
from .versions import Version

MENU_BLUR_RADIUS = 5
GLINT_ALPHA = 1.0
NO_FOG = struct.pack("10f", 0, 0, 0, 0, *[3.4e38] * 6)
LIGHTING = struct.pack("3f4x3f4x", *(part / math.hypot(0.2, 1, 0.7) for part in (0.2, 1, -0.7, -0.2, 1, 0.7)))
# A member's alignment, and its layout for `struct`.
MEMBERS = {
    "int": (4, "i"),
    "float": (4, "f"),
    "vec2": (8, "2f"),
    "vec3": (16, "3f"),
    "ivec3": (16, "3i"),
    "vec4": (16, "4f"),
    "matrix4x4": (16, "16f"),
}


def columns(matrix: Matrix) -> bytes:
    return matrix.T.astype("f4").tobytes()


def game_time(seconds: float) -> float:
    return seconds % 1200 / 1200


def globals_block(version: Version, size: tuple[int, int], seconds: float, camera: Camera) -> bytes:
    time = game_time(seconds)
    block = [math.floor(part) for part in camera.position]
    offset = [whole - part for whole, part in zip(block, camera.position, strict=True)]
    if version >= (26, 3):
        return struct.pack("3if3ff2f2i", *block, GLINT_ALPHA, *offset, time, *size, MENU_BLUR_RADIUS, 0)
    settings = struct.pack("4f2i", *size, GLINT_ALPHA, time, MENU_BLUR_RADIUS, 0)
    return struct.pack("3i4x3f4x", *block, *offset) + settings if version >= (1, 21, 11) else settings


def dynamic_transforms(version: Version, camera: Camera) -> bytes:
    model_view, texture = columns(camera.model_view()), columns(np.identity(4))
    colour_and_offset = struct.pack("7f4x", 1, 1, 1, 1, 0, 0, 0)
    if version >= (26, 3):
        return model_view + texture + colour_and_offset
    line_width = struct.pack("f", 1) if version < (1, 21, 11) else b""
    return model_view + colour_and_offset + texture + line_width


def listed_block(version: Version, members: Any) -> bytes:
    """A block of a pass's `uniforms`, packed as the game does, which is not always std140."""
    data = b""
    for member in members:
        alignment, layout = MEMBERS[member["type"]]
        values = np.ravel(member["value"])
        if member["type"] == "matrix4x4":
            values = values.reshape(4, 4).T.ravel()
        data += bytes(-len(data) % alignment)
        data += struct.pack(layout, *values.astype(int if "i" in layout else float))
        if layout.startswith("3") and version < (26, 3):
            data += bytes(4)
    return data
