"""Time exported packs at 1920x1080, as the OpenGL runner in glrunner/ draws them for 26.3.

    scripts/python scripts/time_exports.py --postfx target/release/postfx

The unit is one plain full-screen pass in the same runner. Each round times every case, so that other load falls on all.
"""

import argparse
import json
import shutil
import statistics
from pathlib import Path
from typing import Any

from compare_exports import as_in
from compare_packs import RUNNER
from processes import ROOT, add_postfx_option, output_of

VERSION = "26.3"
ROUNDS = 3
COLOURS = ["greyscale", "invert", "sepia", "brightness", "contrast", "saturation", "posterize", "vignette"]
WARPS = ["shake", "zoom", "wobble", "lens_distortion", "vignette"]
ONE_PASS = {
    "targets": {"out": {"persistent": True}},
    "passes": [
        {
            "vertex_shader": "minecraft:core/screenquad",
            "fragment_shader": "unit:copy",
            "inputs": [{"sampler_name": "In", "target": "minecraft:main"}],
            "output": "out",
        }
    ],
}
COPY = """#version 330
#extension GL_ARB_separate_shader_objects : require
uniform sampler2D InSampler;
layout(location = 0) out vec4 fragColor;
void main() { fragColor = texelFetch(InSampler, ivec2(gl_FragCoord.xy), 0); }
"""


def pipelines(args: argparse.Namespace) -> dict[str, Any]:
    """As in a map, every effect is on a channel. Those that are on start at their defaults."""
    params = {effect["name"]: effect["params"] for effect in json.loads(output_of(args.postfx, "effects", "--json"))}

    def steered(listed: list[str], on: list[str]) -> dict[str, Any]:
        strength = {name: "amount" if "amount" in params[name] else "turns" for name in listed}
        start = {name: params[name][strength[name]]["default"] for name in on}
        return {
            "channels": [{"name": name, "initial": start.get(name, 0)} for name in listed],
            "passes": [{"effect": name, "params": {strength[name]: {"channel": name}}} for name in listed],
        }

    demo = json.loads((ROOT / "pipelines" / "demo.json").read_text())
    for channel, start in zip(demo["channels"], [1, 0.125], strict=True):
        channel["initial"] = start
    shutil.copy(ROOT / "benches" / "speed" / "warps_by_hand.wgsl", args.out)
    return {
        "eight colour effects": steered(COLOURS, COLOURS),
        "the demo turned and grey": demo,
        "four warps and a vignette": steered(WARPS, WARPS),
        "the same, composed by hand": {"passes": [{"effect": "warps_by_hand"}]},
        "all listed, and greyscale on": steered(list(params), ["greyscale"]),
        "greyscale alone": steered(["greyscale"], ["greyscale"]),
        "letterbox": steered(["letterbox"], ["letterbox"]),
        "bloom": steered(["bloom"], ["bloom"]),
    }


def unit_pack(folder: Path) -> Path:
    files = {
        "pack.mcmeta": json.dumps({"pack": {"description": "One pass", "min_format": 1, "max_format": 1000}}),
        "assets/minecraft/post_effect/end_of_frame.json": json.dumps(ONE_PASS),
        "assets/unit/shaders/copy.fsh": COPY,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_postfx_option(parser)
    parser.add_argument("--out", type=Path, default=Path("target/timed-exports"), help="where the packs are kept")
    args = parser.parse_args()
    picture, cases = args.out / "input.png", dict[str, Path]()
    unit = unit_pack(args.out / "unit")
    output_of(args.postfx, "render", "--size", "1920x1080", "--output", picture)
    for number, (name, pipeline) in enumerate(pipelines(args).items()):
        path = args.out / f"{number}.json"
        path.write_text(json.dumps(pipeline))
        output_of(args.postfx, "export", path, "--game-version", VERSION, "--output", path.with_suffix(""))
        cases[name] = path.with_suffix("") / "resourcepack"

    def frame_ms(folder: Path) -> float:
        printed = output_of(*RUNNER, folder, *as_in(VERSION, folder).options(picture), "--frames", 12)
        return float(json.loads(printed)["median_frame_ms"])

    rounds = [[frame_ms(folder) for folder in [unit, *cases.values()]] for _ in range(ROUNDS)]
    print(f"One pass takes {statistics.median(times[0] for times in rounds):.1f} ms.")
    for number, name in enumerate(cases, 1):
        print(f"| {name} | {statistics.median(times[number] / times[0] for times in rounds):.1f} |")


if __name__ == "__main__":
    main()
