"""An ISF shader, of version 1 or 2."""

import json
import math
import re
from pathlib import Path
from typing import Any

import moderngl

from . import Refused
from .device import Device, Program, Read, Tick, texture_of

TYPES = {"event": "bool", "bool": "bool", "long": "int", "float": "float", "point2D": "vec2", "color": "vec4"}
HEAD = """
    uniform vec2 RENDERSIZE; uniform float TIME, TIMEDELTA; uniform int PASSINDEX, FRAMEINDEX; uniform vec4 DATE;
    varying vec2 isf_FragNormCoord;
    #define vv_FragNormCoord isf_FragNormCoord
    #define vv_vertShaderInit isf_vertShaderInit
    #define IMG_SIZE(image) runner_size_##image
    #define IMG_NORM_PIXEL texture2D
    #define IMG_PIXEL(image, place) texture2D(image, (place) / IMG_SIZE(image))
    #define IMG_THIS_PIXEL(image) texture2D(image, isf_FragNormCoord)
    #define IMG_THIS_NORM_PIXEL IMG_THIS_PIXEL
"""
VERTEX = """attribute vec2 runner_corner;
    void isf_vertShaderInit() { gl_Position = vec4(runner_corner, 0, 1); isf_FragNormCoord = runner_corner / 2. + .5; }
"""
VERSIONS = ["#version 120\n", "#version 330 compatibility\n", "#version 100\nprecision highp float;\n"]


def header(path: Path) -> tuple[dict[str, Any], str]:
    """Its JSON, and the code after that."""
    comment, _, code = path.read_text("utf-8-sig", "replace").partition("*/")
    return json.loads(re.sub(r",\s*(?=[]}])", "", comment.partition("/*")[2]), strict=False), code


def by_name(given: Any) -> dict[str, Any]:
    if isinstance(given, dict):
        return given
    return dict((each, {}) if isinstance(each, str) else (each["NAME"], each) for each in given or [])


def default(given: dict[str, Any]) -> Any:
    """The specification names no value for an input without a default."""
    if "DEFAULT" in given:
        return given["DEFAULT"]
    if given["TYPE"] == "float":
        return min(max(0, given.get("MIN", 0)), given.get("MAX", math.inf))
    return given["VALUES"][0] if given.get("VALUES") else 0


def side(expression: object, values: dict[str, Any]) -> int:
    text = str(expression).replace("$", "")
    if not re.fullmatch(r"(?:[A-Za-z]\w*|\d*\.\d*|[-+*/(), \d])+", text) or re.search(r"\.\s*[A-Za-z]|\*\*", text):
        raise Refused(f"`{expression}` is not arithmetic")
    functions = {"floor": math.floor, "ceil": math.ceil, "min": min, "max": max, "__builtins__": {}}
    return max(1, int(eval(text, functions, values)))


class Isf:
    def __init__(self, device: Device, path: Path, source: Path, other: Path, given: dict[str, Any]) -> None:
        described, code = header(path)
        self.textures, self.values, head = dict[str, moderngl.Texture](), dict[str, Any](), HEAD
        for name, each in by_name(described.get("INPUTS")).items():
            if each["TYPE"] == "image":
                self.textures[name] = device.image(source if name in ("inputImage", "startImage") else other)
            elif each["TYPE"].startswith("audio"):
                self.textures[name] = device.rows(1, [0.5 if each["TYPE"] == "audio" else 0])
            else:
                head += f"uniform {TYPES[each['TYPE']]} {name};\n"
                self.values[name] = given.get(name, default(each))
        for name, each in by_name(described.get("IMPORTED")).items():
            self.textures[name] = device.image(path.parent / each["PATH"])

        width, height = device.image(source).size
        self.output = device.target((width, height), False)
        self.passes = described.get("PASSES") or [{}]
        self.targets = dict[str, list[moderngl.Framebuffer]]()
        settings = {
            name: {**each, "PERSISTENT": 1} for name, each in by_name(described.get("PERSISTENT_BUFFERS")).items()
        }
        for each in filter(lambda each: each.get("TARGET"), self.passes):
            settings.setdefault(each["TARGET"], {}).update({key.upper(): value for key, value in each.items()})
        for name, each in settings.items():
            known = self.values | {"WIDTH": width, "HEIGHT": height}
            size = (side(each.get("WIDTH", width), known), side(each.get("HEIGHT", height), known))
            self.targets[name] = [device.target(size, bool(each.get("FLOAT"))) for _ in range(2)]
        # Those that a pass could read before they are drawn.
        self.temporary = [name for name, each in settings.items() if not each.get("PERSISTENT")]
        self.discards = "discard" in code

        for name in {**self.textures, **self.targets}:
            head += f"uniform sampler2D {name}; uniform vec2 runner_size_{name};\n"
            head += f"#define _{name}_imgRect vec4(0, 0, IMG_SIZE({name}))\n#define _{name}_imgSize IMG_SIZE({name})\n"
            head += f"#define _{name}_flip false\n"
        own = path.with_suffix(".vs")
        vertex = own.read_text("utf-8-sig", "replace") if own.exists() else "void main() { isf_vertShaderInit(); }"
        code = re.sub(r"(?m)^\s*#\s*(version|extension).*", "", code)
        self.program = Program(device, [(each + head + VERTEX + vertex, each + head + code) for each in VERSIONS])
        copy = "uniform sampler2D shown; void main() { gl_FragColor = IMG_THIS_PIXEL(shown); }"
        plain = VERSIONS[0] + HEAD + VERTEX + "void main() { isf_vertShaderInit(); }"
        self.copy = Program(device, [(plain, VERSIONS[0] + HEAD + copy)])
        self.nothing = device.rows(1, [0])

    def draw(self, tick: Tick, given: dict[str, Any]) -> moderngl.Framebuffer:
        values = self.values | {"TIME": tick.time, "TIMEDELTA": tick.delta, "FRAMEINDEX": tick.index_, **given}
        values["DATE"] = (2000, 1, 1, tick.time)
        undrawn = set(self.temporary)
        for index, each in enumerate(self.passes):
            textures = self.textures | {name: texture_of(pair[0]) for name, pair in self.targets.items()}
            pair = self.targets.get(each.get("TARGET")) or [self.output] * 2
            values |= {"PASSINDEX": index, "RENDERSIZE": pair[1].size}
            values |= {f"runner_size_{name}": texture.size for name, texture in textures.items()}
            if self.discards:
                pair[1].clear()
            reads = {name: Read(self.nothing if name in undrawn else texture) for name, texture in textures.items()}
            self.program.draw(pair[1], values, reads)
            pair.reverse()
            undrawn.discard(each.get("TARGET"))
        if pair[0] is not self.output:
            self.copy.draw(self.output, {}, {"shown": Read(texture_of(pair[0]))})
        return self.output
