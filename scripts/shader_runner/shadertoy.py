"""A Shadertoy shader: one file of GLSL, or the site's JSON."""

import json
import re
from pathlib import Path
from typing import Any

import moderngl

from . import Refused
from .device import Device, Program, Read, Tick, texture_of

UNIFORMS = {
    "vec3": "iResolution iChannelResolution[4]",
    "float": "iTime iTimeDelta iFrameRate iSampleRate iChannelTime[4] iTimeCursorChange",
    "int": "iFrame",
    "vec4": "iMouse iDate iCurrentCursor iPreviousCursor iCurrentCursorColor iPreviousCursorColor",
    "sampler2D": "iChannel0 iChannel1 iChannel2 iChannel3",
}
VERTEX = "in vec2 runner_corner; void main() { gl_Position = vec4(runner_corner, 0, 1); }"


def program(device: Device, code: str, is_buffer: bool) -> Program:
    head = "precision highp float; precision highp int; precision highp sampler2D;\n#define HW_PERFORMANCE 1\n"
    head += "".join(f"uniform {kind} {name};\n" for kind, names in UNIFORMS.items() for name in names.split())
    head += f"""out vec4 runner_colour;
        void mainImage(inout vec4 colour, in vec2 place);
        void main() {{
            vec4 colour = vec4(0);
            mainImage(colour, gl_FragCoord.xy);
            runner_colour = {"colour" if is_buffer else "vec4(colour.rgb, 1)"};
        }}
    """
    # In a desktop's WebGL the colour starts as zero, and every float has 32 bits. Mesa promises neither.
    code = re.sub(r"(?<=mainImage)\s*\(\s*out\b", "(inout", re.sub(r"\b(mediump|lowp)\b", "highp", code))
    code = re.sub(r"(?m)^\s*#\s*version.*", "", code)
    # The site's own, and then a terminal's.
    versions = ["#version 300 es\n", "#version 430\n"]
    return Program(device, [(version + VERTEX, version + head + code) for version in versions])


class Shadertoy:
    def __init__(self, device: Device, path: Path, source: Path) -> None:
        self.device, self.folder, self.source_path = device, path.parent, source
        self.source = device.image(source)
        text = path.read_text("utf-8-sig", "replace")
        tabs = json.loads(text)["renderpass"] if path.suffix == ".json" else [{"type": "image", "code": text}]
        if any(tab["type"] == "cubemap" for tab in tabs):
            raise Refused("it has no cube maps")
        common = "".join(tab["code"] + "\n" for tab in tabs if tab["type"] == "common")
        drawn = [tab for tab in tabs if tab["type"] in ("buffer", "image")]
        drawn.sort(key=lambda tab: (tab["type"], tab.get("name")))
        self.output = device.target(self.source.size, False)
        # What each holds, and where it is drawn next.
        self.buffers = {
            tab["outputs"][0]["id"]: [device.target(self.source.size, True) for _ in range(2)]
            for tab in drawn
            if tab["type"] == "buffer"
        }
        self.tabs = [(tab, program(device, common + tab["code"], tab["type"] == "buffer")) for tab in drawn]
        for given in (given for tab in drawn for given in tab.get("inputs", [])):
            given["texture"] = self.texture(given)

    def texture(self, given: dict[str, Any]) -> moderngl.Texture:
        kind, sampler = given["type"], given["sampler"]
        if kind in ("cubemap", "volume"):
            raise Refused(f"it has no {kind}")
        if kind in ("music", "musicstream", "mic"):
            return self.device.rows(512, [0, 0.5])
        if kind in ("keyboard", "buffer"):
            return self.device.rows(256, [0, 0, 0])
        saved = self.folder / Path(given["filepath"]).name
        path = saved if kind == "texture" and saved.is_file() else self.source_path
        texture = self.device.image(path, sampler["vflip"] == "true")
        texture.build_mipmaps()
        return texture

    def read(self, given: dict[str, Any]) -> Read:
        texture, sampler = given["texture"], given["sampler"]
        if given["type"] == "buffer" and given["id"] in self.buffers:
            texture = texture_of(self.buffers[given["id"]][0])
            if sampler["filter"] == "mipmap":
                texture.build_mipmaps()
        return Read(texture, sampler["filter"], sampler["wrap"] == "repeat")

    def draw(self, tick: Tick, given: dict[str, Any]) -> moderngl.Framebuffer:
        values = {"iResolution": (*self.source.size, 1), "iTime": tick.time, "iChannelTime": tick.time}
        values |= {"iTimeDelta": tick.delta, "iFrameRate": 1 / tick.delta if tick.delta else 60, "iFrame": tick.index_}
        values |= {"iDate": (2000, 0, 1, tick.time), "iSampleRate": 44100, **given}
        for tab, linked in self.tabs:
            reads = {f"iChannel{channel}": Read(self.source) for channel in range(4)}
            reads |= {f"iChannel{each['channel']}": self.read(each) for each in tab.get("inputs", [])}
            values["iChannelResolution"] = [(*read.texture.size, 1) for read in reads.values()]
            pair = self.buffers[tab["outputs"][0]["id"]] if tab["type"] == "buffer" else [self.output] * 2
            if "discard" in tab["code"] and tab["type"] == "buffer":
                self.device.gl.copy_framebuffer(pair[1], pair[0])
            elif "discard" in tab["code"]:
                self.output.clear(alpha=1)
            linked.draw(pair[1], values, reads)
            pair.reverse()
        return self.output
