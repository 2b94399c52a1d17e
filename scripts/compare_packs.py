"""Compare postfx with the OpenGL runner in glrunner/ on a folder of resource packs.

    scripts/python scripts/compare_packs.py PACKS --postfx target/release/postfx

PACKS holds packs as folders or zips. An optional packs.tsv in it, with the columns folder,
game_version and effect, says how to run them; for a pack without a row, `postfx check` decides.

Each pack is drawn at rest, and twice with depth and markers. It agrees if in each scene 99% of the
pixels are within 2/255 in red, green and blue. The exit status is 1 if postfx fails on a pack that
the runner runs, or if under 95% of those agree. Without --postfx only the runner runs.
"""

import argparse
import csv
import hashlib
import json
import re
import shutil
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from processes import ROOT, add_postfx_option, complaint, output_of, run

STOCK = ROOT / "packs" / "stock"
RUNNER = [sys.executable, "-m", "glrunner", STOCK]
# ShaderSelector ignores frames longer than 0.1 s, so at 10 fps rounding would decide which count.
FPS = 16
# Frames, and markers as (x, y, green, blue). ShaderSelector reads blue as an amount or as a switch.
SCENES = {
    "rest": (2, []),
    "amounts": (30, [(0, 0, 253, 200), (2, 0, 252, 64), (1, 1, 250, 40), (0, 2, 252, 30)]),
    "switches": (4, [(0, 0, 253, 1), (2, 0, 251, 20), (0, 2, 252, 1)]),
}


class Pack(NamedTuple):
    name: str
    path: Path
    version: str
    effect: str

    def since(self, *version: int) -> bool:
        return tuple(map(int, self.version.split("."))) >= version

    def options(self, picture: Path) -> list[object]:
        return ["--effect", self.effect, "--game-version", self.version, "--input", picture]


def make_pictures(out: Path, source: Path | None) -> None:
    """Write the input (by default, grainy hills under a sky), and depth both ways round."""
    given = Image.open(source).convert("RGB") if source else None
    width, height = given.size if given else (320, 180)
    y, x = np.mgrid[:height, :width] / height
    colour = np.dstack([90 + 200 * y, 140 + 150 * y + 12 * np.sin(7 * x + 20 * y), 240 - 40 * y])
    colour[np.hypot(x - 1.3, y - 0.17) < 0.07] = (255, 250, 225)
    depth, random = np.ones_like(x), np.random.default_rng(1)
    for k, tint in enumerate([(105, 115, 140), (50, 115, 60), (170, 120, 65), (150, 45, 40)]):
        below = y - (0.35 + 0.16 * k + 0.07 * np.sin((3 + k) * x + 2 * k) + 0.015 * np.sin(23 * x + k))
        light = 1 - below + 0.15 * np.sin(40 * x) * np.sin(50 * y) + random.normal(0, 0.03 + 0.02 * k, x.shape)
        colour = np.where(below[..., None] > 0, light[..., None] * tint, colour)
        depth = np.where(below > 0, 1 - 0.05 * (1 + 4 * below) * 3**k / 80, depth)
    (given or Image.fromarray(colour.clip(0, 255).astype("u1"))).save(out / "input.png")
    raw = np.round(depth * 65535).astype("u2")
    Image.fromarray(raw).save(out / "depth.png")
    Image.fromarray(65535 - raw).save(out / "depth-reversed.png")


def find_packs(args: argparse.Namespace, names: list[str]) -> list[Pack]:
    table, packs = args.packs / "packs.tsv", list[Pack]()
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t")) if table.exists() else []
    for name in names or sorted(path.name for path in args.packs.iterdir()):
        path = args.packs / name
        choices = [(row["game_version"], row["effect"]) for row in rows if row["folder"] == name]
        if not (choices or (path / "pack.mcmeta").is_file() or path.suffix == ".zip"):
            continue
        if not choices:
            said = run(args.postfx, "check", "--pack", path).stderr if args.postfx else ""
            found = re.search(r"using (\S+) as in Minecraft (\d+(?:\.\d+)+)", said)
            choices = [(found[2], found[1]) if found else ("", "")]
        packs += [Pack(f"{name}-{k + 1}" if k else name, path, *choice) for k, choice in enumerate(choices)]
    return packs


def markers(pack: Pack, scene: str) -> list[str]:
    target = "main" if pack.since(26, 3) else "particles"
    return [f"{target} {x} {y} 254 {green} {blue} 255" for x, y, green, blue in SCENES[scene][1]]


def runner_command(args: argparse.Namespace, pack: Pack, picture: Path) -> list[object]:
    folder = pack.path
    if folder.is_file():
        folder = args.out / pack.name / "unzipped"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.unpack_archive(pack.path, folder, "zip")
    return [*RUNNER, folder, *pack.options(picture)]


def draw_runner(args: argparse.Namespace, pack: Pack, scene: str, output: Path) -> str:
    """Draw a scene with the runner, unless the last picture still holds. Returns its complaint."""
    command = runner_command(args, pack, args.out / "input.png")
    command += ["--frames", SCENES[scene][0], "--fps", FPS, "--output", output]
    if scene != "rest":
        command += ["--depth", args.out / ("depth-reversed.png" if pack.since(26, 2) else "depth.png")]
        command += [f"--pixel=0 {marker}" for marker in markers(pack, scene)]
    digest = hashlib.sha256(repr(command).encode())
    runner = (ROOT / "scripts" / "glrunner").iterdir()
    for path in sorted([*runner, pack.path, *args.out.glob("*.png"), *STOCK.rglob("*"), *pack.path.rglob("*")]):
        digest.update(bytes(path) + path.read_bytes() if path.is_file() else b"")
    note = output.with_suffix(".txt")
    key, _, problem = (note.read_text() if note.exists() else "").partition("\n")
    if key != digest.hexdigest() or not (problem or output.exists()):
        output.unlink(missing_ok=True)
        done = run(*command)
        if done.returncode < 0:  # some shaders crash llvmpipe
            done = run(*command, GALLIUM_DRIVER="softpipe")
        problem = complaint(done)
        note.write_text(f"{digest.hexdigest()}\n{problem}")
    return problem


def postfx_command(args: argparse.Namespace, verb: str, pack: Pack, picture: Path) -> list[object]:
    backend = ["--backend", args.backend] if args.backend else []
    return [args.postfx, verb, "--pack", pack.path, *pack.options(picture), *backend]


def draw_postfx(args: argparse.Namespace, pack: Pack, scene: str, output: Path) -> str:
    command = postfx_command(args, "render", pack, args.out / "input.png")
    if scene != "rest":
        script = output.with_suffix(".script")
        script.write_text("".join(f"pixel {marker}\n" for marker in markers(pack, scene)))
        command += ["--depth", args.out / "depth.png", "--script", script]
    output.unlink(missing_ok=True)
    return complaint(run(*command, "--frames", SCENES[scene][0], "--fps", FPS, "--output", output))


def share_alike(first: Path, second: Path) -> float:
    a, b = (np.asarray(Image.open(path).convert("RGB"), int) for path in (first, second))
    return float((abs(a - b).max(axis=2) <= 2).mean()) if a.shape == b.shape else 0.0


def compare(args: argparse.Namespace, pack: Pack) -> tuple[bool, bool, bool, bool]:
    """Print a pack's row. Returns whether it loads, the runner runs, they agree, and it changed."""
    folder, shares, changed = args.out / pack.name, list[float](), list[str]()
    folder.mkdir(exist_ok=True)
    theirs = "" if pack.version else "no version or effect known"
    ours = theirs or ("" if args.postfx else "not run")
    for scene in SCENES:
        expected, actual = folder / f"{scene}-runner.png", folder / f"{scene}-postfx.png"
        theirs = theirs or draw_runner(args, pack, scene, expected)
        ours = ours or draw_postfx(args, pack, scene, actual)
        if not (ours or theirs):
            shares.append(share_alike(expected, actual))
        if not (ours and theirs) and share_alike(args.out / "input.png", expected if ours else actual) < 0.999:
            changed.append(scene)
    alike = " ".join(f"{share:7.2%}" for share in shares) or "-"
    loads, runs = ("no" if ours else "yes") if args.postfx else "-", "no" if theirs else "yes"
    print(f"{pack.name:24} {pack.version:8} {loads:6} {runs:10} {alike:24} {', '.join(changed) or 'no'}", flush=True)
    for side, problem in (("postfx", args.postfx and ours), ("runner", theirs)):
        if problem:
            print(f"    {side}: {problem[:200]}")
    return not ours, not theirs, not (ours or theirs) and min(shares) >= 0.99, bool(changed)


def time_pack(args: argparse.Namespace, pack: Pack) -> None:
    """Time frames both ways, in turns so that other load falls on both; then a start with no caches."""
    picture = args.out / pack.name / "large.png"
    picture.parent.mkdir(exist_ok=True)
    Image.open(args.out / "input.png").resize((1920, 1080)).save(picture)
    sides = [postfx_command(args, "bench", pack, picture), runner_command(args, pack, picture)]
    rounds = [[json.loads(output_of(*side, "--frames", 20))["median_frame_ms"] for side in sides] for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"{pack.name} at 1920x1080: postfx {ours:.1f} ms, runner {theirs:.1f} ms, ratio {ours / theirs:.2f}")
    start = time.perf_counter()
    render = postfx_command(args, "render", pack, args.out / "input.png")
    output_of(*render, "--output", picture, "--frames", 1, MESA_SHADER_CACHE_DISABLE="true")
    print(f"start, load and one small frame: {time.perf_counter() - start:.2f} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("packs", type=Path, help="a folder of packs")
    add_postfx_option(parser, default=None)
    parser.add_argument("--backend", help="postfx's graphics interface, such as gl")
    parser.add_argument("--input", type=Path, help="a picture to use in place of the generated one")
    parser.add_argument("--out", type=Path, default=Path("target/compared"), help="where the pictures are kept")
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME", help="compare just these packs")
    parser.add_argument("--speed", metavar="NAME", help="time this pack instead of comparing")
    args = parser.parse_args()
    if args.speed and not args.postfx:
        parser.error("--speed needs --postfx")
    names = [args.speed] if args.speed else args.only
    packs = find_packs(args, names)
    if not packs or set(names) - {pack.path.name for pack in packs}:
        parser.error(f"{args.packs} holds no packs, or not all of those named")
    args.out.mkdir(parents=True, exist_ok=True)
    make_pictures(args.out, args.input)
    if args.speed:
        time_pack(args, packs[0])
        return 0
    print(f"{'pack':24} {'version':8} {'loads':6} {'runner':10} {'within 2/255, by scene':24} changed")
    results = [compare(args, pack) for pack in packs]
    loads, runs, agree, changed = map(sum, zip(*results, strict=True))
    print(f"{len(packs)} packs: the runner runs {runs}, and {changed} changed the picture")
    if not args.postfx:
        return 0
    print(f"postfx loads {loads}, and agrees with the runner on {agree} of {runs}")
    return int(agree < 0.95 * runs or any(ran and not loaded for loaded, ran, _, _ in results))


if __name__ == "__main__":
    sys.exit(main())
