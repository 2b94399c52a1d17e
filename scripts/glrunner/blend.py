"""Blending, as a program's `blend` spells it up to 1.21.1."""

from typing import Any

import moderngl

from . import Refused

EQUATIONS = {
    "add": moderngl.FUNC_ADD,
    "subtract": moderngl.FUNC_SUBTRACT,
    "reversesubtract": moderngl.FUNC_REVERSE_SUBTRACT,
    "min": moderngl.MIN,
    "max": moderngl.MAX,
}
FACTORS = {
    "0": moderngl.ZERO,
    "1": moderngl.ONE,
    "srccolor": moderngl.SRC_COLOR,
    "dstcolor": moderngl.DST_COLOR,
    "srcalpha": moderngl.SRC_ALPHA,
    "dstalpha": moderngl.DST_ALPHA,
    "1-srccolor": moderngl.ONE_MINUS_SRC_COLOR,
    "1-dstcolor": moderngl.ONE_MINUS_DST_COLOR,
    "1-srcalpha": moderngl.ONE_MINUS_SRC_ALPHA,
    "1-dstalpha": moderngl.ONE_MINUS_DST_ALPHA,
}
TRANSLUCENT = {"srcrgb": "srcalpha", "dstrgb": "1-srcalpha", "srcalpha": "1", "dstalpha": "1-srcalpha"}


def enable(gl: Any, blend: dict[str, str]) -> None:
    """`gl` is a context, whose stubs have the wrong types for blending."""

    def look_up(table: dict[str, int], key: str, default: str) -> int:
        word = str(blend.get(key, default)).strip().lower().replace("_", "")
        word = word.replace("one", "1").replace("zero", "0").replace("minus", "-")
        if word not in table:
            raise Refused(f"a blend's {key} cannot be {blend[key]}")
        return table[word]

    colour = alpha = look_up(FACTORS, "srcrgb", "1"), look_up(FACTORS, "dstrgb", "0")
    if "srcalpha" in blend or "dstalpha" in blend:
        alpha = look_up(FACTORS, "srcalpha", "1"), look_up(FACTORS, "dstalpha", "0")
    gl.enable(moderngl.BLEND)
    gl.blend_func = (*colour, *alpha)
    gl.blend_equation = look_up(EQUATIONS, "func", "add")
