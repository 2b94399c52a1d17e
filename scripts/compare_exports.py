"""Compare pipelines with their exports, as the OpenGL runner in glrunner/ draws those.

    scripts/python scripts/compare_exports.py

The demo and each built-in effect are exported, switched on by marker particles that go through the pack's own
particle shaders, and drawn in every game version. One agrees if 99% of the pixels are within 2/255. The exit status
is 1 if any does not.

After a version, `+oit` means improved transparency, with each particle as often as a repeating command block keeps
it alive, and `+z01` means that clip z runs from 0 to 1, as on Vulkan and always in 26.4.

With --speed PACK it times the exported demo at rest against that pack, and against the stock effect, instead.
"""

import argparse
import json
import re
import statistics
import sys
from pathlib import Path

from compare_packs import FPS, RUNNER, STOCK, Pack, make_pictures, share_alike
from PIL import Image
from processes import add_postfx_option, complaint, output_of, run

VERSIONS = ["1.21.6", "1.21.7", "1.21.9", "1.21.11", "26.1", "26.2", "26.3", "26.4"]
SETTINGS = [*VERSIONS, "26.2+z01", "26.3+oit", "26.4+oit"]
FLAGS = {"oit": "--improved-transparency", "z01": "--zero-to-one"}
FRAMES = 6


def export(args: argparse.Namespace, pipeline: object, folder: Path) -> list[tuple[str, str]]:
    """Returns the green and the alpha of each channel's first marker."""
    versions = f"{VERSIONS[0]}-{VERSIONS[-1]}"
    printed = output_of(args.postfx, "export", pipeline, "--game-version", versions, "--output", folder)
    # A channel's markers are on consecutive lines.
    markers = re.findall(r"\(254, (\d+), BLUE, (\d+)\).*(?:\n.*\(254, \d+, BLUE.*)*", printed)
    if not markers:
        sys.exit(f"error: the export of {pipeline} printed no marker")
    return markers


def as_in(version: str, folder: Path) -> Pack:
    pack = Pack(folder.name, folder, version, "minecraft:transparency")
    return pack._replace(effect="minecraft:end_of_frame") if pack.since(26, 3) else pack


def particle_options(pack: Pack, colours: list[str], copies: int) -> list[str]:
    """The markers, and the particle that carries the camera, which the data pack would spawn in every tick."""
    particles = [f"0 {colour}" for colour in colours] * copies
    if camera := json.loads((pack.path / "postfx.json").read_text()).get("camera"):
        particles += [f"{frame} {' '.join(map(str, camera))}" for frame in [0] * copies + [*range(1, FRAMES)]]
    return [f"--particle={particle}" for particle in particles]


def compare(args: argparse.Namespace, name: str, pipeline: object, blue: int) -> bool:
    folder = args.out / name
    colours = [f"254 {green} {blue} {alpha}" for green, alpha in export(args, pipeline, folder)]
    script, own, timing = folder / "script.txt", folder / "postfx.png", ["--frames", FRAMES, "--fps", FPS]
    script.write_text("".join(f"marker {colour}\n" for colour in colours))
    scene = ["--input", args.out / "input.png", "--depth", args.out / "depth.png"]
    output_of(args.postfx, "render", pipeline, *scene, "--script", script, *timing, "--output", own)
    shares, problems = list[float](), list[str]()
    for setting in args.versions:
        version, *flags = setting.split("+")
        pack, drawn = as_in(version, folder / "resourcepack"), folder / f"{setting}.png"
        depth = args.out / ("depth-reversed.png" if pack.since(26, 2) else "depth.png")
        options = [*pack.options(args.out / "input.png"), "--depth", depth, *timing, *(FLAGS[flag] for flag in flags)]
        options += particle_options(pack, colours, args.copies if "oit" in flags else 1)
        drawn.unlink(missing_ok=True)
        if problem := complaint(run(*RUNNER, pack.path, *options, "--output", drawn)):
            problems.append(f"    {setting}: {problem}")
        shares.append(0 if problem else share_alike(own, drawn))
    changed = 1 - share_alike(own, args.out / "input.png")
    print(f"{name:22} {changed:7.1%} " + " ".join(f"{share:8.2%}" for share in shares), *problems, sep="\n", flush=True)
    return min(shares) >= 0.99


def effect_pipelines(args: argparse.Namespace) -> dict[str, Path]:
    """Each effect on a channel whose highest marker gives the effect's default."""
    paths = {}
    for effect in json.loads(output_of(args.postfx, "effects", "--json")):
        strength = "amount" if "amount" in effect["params"] else "turns"
        channel = {"name": "on", "marker_range": [0, effect["params"][strength]["default"]]}
        passes = [{"effect": effect["name"], "params": {strength: {"channel": "on"}}}]
        paths[effect["name"]] = args.out / f"{effect['name']}.json"
        paths[effect["name"]].write_text(json.dumps({"channels": [channel], "passes": passes}))
    return paths


def time_demo(args: argparse.Namespace) -> None:
    """In turns, so that other load falls on all."""
    picture = args.out / "large.png"
    Image.open(args.out / "input.png").resize((1920, 1080)).save(picture)
    export(args, "demo", args.out / "demo")
    ours = args.out / "demo" / "resourcepack"
    sides = {"pack": as_in("1.21.9", args.speed), "stock": as_in("1.21.9", STOCK)}
    sides |= {f"demo in {version}": as_in(version, ours) for version in ("1.21.9", "26.3")}

    def frame_ms(pack: Pack) -> float:
        printed = output_of(*RUNNER, pack.path, *pack.options(picture), "--frames", 12)
        return float(json.loads(printed)["median_frame_ms"])

    rounds = [[frame_ms(pack) for pack in sides.values()] for _ in range(5)]
    for number, name in enumerate(sides):
        time = statistics.median(times[number] for times in rounds)
        ratio = statistics.median(times[0] / times[number] for times in rounds)
        print(f"{name:16} {time:7.1f} ms, {ratio:5.1f} times as fast as the pack")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_postfx_option(parser)
    parser.add_argument("--input", type=Path, help="a picture to use in place of the generated one")
    parser.add_argument("--out", type=Path, default=Path("target/exports"), help="where the pictures are kept")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="compare just these effects, or `demo`")
    parser.add_argument("--versions", nargs="+", default=SETTINGS, metavar="V", help="compare just in these")
    parser.add_argument("--copies", type=int, default=17, metavar="N", help="of each particle under +oit [default: 17]")
    parser.add_argument("--speed", type=Path, metavar="PACK", help="a pack for 1.21.9 to time the demo against")
    args = parser.parse_args()
    if odd := [each for each in args.versions if not re.fullmatch(rf"\d+(\.\d+)+(\+({'|'.join(FLAGS)}))*", each)]:
        parser.error(f"{odd[0]} is not a version such as 1.21.9 or 26.3+oit")
    args.out.mkdir(parents=True, exist_ok=True)
    make_pictures(args.out, args.input)
    if args.speed:
        time_demo(args)
        return 0
    cases: dict[str, tuple[object, int]] = {"demo": ("demo", 64)}
    cases |= {name: (path, 255) for name, path in effect_pipelines(args).items()}
    if unknown := set(args.only or []) - set(cases):
        parser.error(f"no effect is called {', '.join(sorted(unknown))}")
    print(f"{'pipeline':22} changes " + " ".join(f"{version:>8}" for version in args.versions))
    results = [compare(args, name, *cases[name]) for name in args.only or cases]
    print(f"{sum(results)} of {len(results)} agree in every version")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
