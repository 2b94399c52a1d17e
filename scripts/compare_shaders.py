"""Compare postfx with the OpenGL runner in shader_runner/ on Shadertoy and ISF shaders.

    scripts/python scripts/compare_shaders.py FOLDER --postfx target/release/postfx

Both draw each shader for a few frames. So that transitions and the like show something, ISF's sliders stand at 40% of
their range, its further images are another picture, and the mouse is pressed. A shader agrees if 99% of the pixels
are within 2/255 in red, green and blue. One of a single pass is also exported, and the export is drawn by glrunner/.

The exit status is 1 if, of those that the runner draws, under 97% load or under 95% agree, or if under 90% of those
with a single pass export.
"""

import argparse
import json
import random
import shutil
import statistics
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from compare_packs import FPS, RUNNER, make_pictures, share_alike
from PIL import Image
import processes
from processes import add_postfx_option, complaint
from shader_runner import isf

SHADER_RUNNER = [sys.executable, "-m", "shader_runner"]
PATTERNS = ["*.fs", "*.glsl", "*.frag", "*.shadertoy.json"]
FRAMES = 4
GAME = ["--game-version", "1.21.9"]
# Some shaders keep Mesa compiling for many minutes.
run = partial(processes.run, seconds=60)


def moved_values(shader: Path) -> dict[str, Any]:
    if shader.suffix != ".fs":
        return {"iMouse": [200, 70, 100, -50]}
    try:
        inputs = isf.by_name(isf.header(shader)[0].get("INPUTS")).items()
        sliders = [(name, each) for name, each in inputs if each["TYPE"] == "float"]
        return {name: 0.6 * each.get("MIN", 0) + 0.4 * each.get("MAX", 1) for name, each in sliders}
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}


class Case:
    def __init__(self, args: argparse.Namespace, shader: Path) -> None:
        self.args, self.shader = args, shader
        self.folder = args.out / "_".join(shader.parts[-2:])
        self.folder.mkdir(exist_ok=True)
        self.values = {} if args.defaults else moved_values(shader)
        self.pipeline = self.folder / "pipeline.json"
        self.backend = ["--backend", args.backend] if args.backend else []

    def runner(self, picture: Path) -> list[object]:
        other, values = self.args.out / "other.png", json.dumps(self.values)
        return [*SHADER_RUNNER, self.shader, "--input", picture, "--other", other, "--values", values]

    def write_pipeline(self) -> None:
        described = run(self.args.postfx, "effects", self.shader, "--json")
        effect = json.loads(described.stdout)[0] if described.returncode == 0 else {"params": {}, "inputs": []}

        def ours(name: str, among: str) -> str:
            return f"isf_{name}" if f"isf_{name}" in effect[among] else name

        params = {ours(name, "params"): value for name, value in self.values.items()}
        inputs = {}
        if self.shader.suffix == ".fs" and effect["inputs"]:
            given = isf.by_name(isf.header(self.shader)[0].get("INPUTS"))
            names = [ours(name, "inputs") for name in given]
            inputs = {name: {"image": "../other.png"} for name in names if name in effect["inputs"]}
        one = {"effect": str(self.shader.resolve()), "params": params, "inputs": inputs}
        self.pipeline.write_text(json.dumps({"passes": [one]}))

    def is_single_pass(self) -> bool:
        if self.shader.suffix == ".json":
            return all(tab["type"] != "buffer" for tab in json.loads(self.shader.read_bytes())["renderpass"])
        passes = isf.header(self.shader)[0].get("PASSES") or [] if self.shader.suffix == ".fs" else []
        return len(passes) < 2 and not any(each.get("TARGET") for each in passes)

    def compare(self) -> list[str]:
        """Prints a row, and returns what holds of the shader."""
        picture, timing = self.args.out / "input.png", ["--frames", FRAMES, "--fps", FPS]
        theirs, ours, game = (self.folder / f"{name}.png" for name in ("runner", "postfx", "export"))
        if not (self.args.keep and theirs.exists()):
            theirs.unlink(missing_ok=True)
            if problem := complaint(run(*self.runner(picture), *timing, "--output", theirs)):
                return self.row([], f"the runner: {problem}")
        self.write_pipeline()
        render = [self.args.postfx, "render", self.pipeline, "--input", picture, *self.backend, *timing]
        if problem := complaint(run(*render, "--output", ours)):
            return self.row(["runs"], problem)
        share = share_alike(ours, theirs)
        facts, remark = ["runs", "loads"] + ["agrees"] * (share >= 0.99), f"{share:.1%} alike"
        if self.args.no_export or not self.is_single_pass():
            return self.row(facts, remark)
        packs = self.folder / "packs"
        if problem := complaint(run(self.args.postfx, "export", self.pipeline, *GAME, "--output", packs)):
            return self.row([*facts, "single"], f"{remark}; {problem}")
        options = ["--effect", "transparency", *GAME, "--input", picture, *timing, "--output", game]
        problem = complaint(run(*RUNNER, packs / "resourcepack", *options))
        shutil.rmtree(packs)
        share = 0 if problem else share_alike(ours, game)
        facts += ["single", "exports"] + ["export-agrees"] * (share >= 0.99)
        return self.row(facts, f"{remark}; the export {problem or f'{share:.1%}'}")

    def row(self, facts: list[str], remark: str) -> list[str]:
        print(f"{self.shader}\t{' '.join(facts)}\t{remark}\n", end="", flush=True)
        return facts

    def time(self) -> float | None:
        """postfx's time over the runner's. They take turns, so that other load falls on both."""
        self.write_pipeline()
        picture, ratios = self.args.out / "large.png", []
        sides = [self.args.postfx, "bench", self.pipeline, "--input", picture, *self.backend], self.runner(picture)
        for _ in range(self.args.rounds):
            runs = [run(*side, "--frames", 8) for side in sides]
            if any(done.returncode for done in runs):
                return None
            ours, theirs = (json.loads(done.stdout)["median_frame_ms"] for done in runs)
            ratios.append(ours / theirs)
        print(f"{self.shader}\t{statistics.median(ratios):.2f}\t{theirs:.1f} ms in the runner", flush=True)
        return float(statistics.median(ratios))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("shaders", type=Path, nargs="+", help="files, or folders of them")
    add_postfx_option(parser)
    add("--backend", help="postfx's")
    add("--out", type=Path, default=Path("target/shaders"), help="where the pictures are kept")
    add("--keep", action="store_true", help="use the runner's pictures that are there already")
    add("--sample", type=int, metavar="N", help="take so many, always the same")
    add("--defaults", action="store_true", help="move no slider")
    add("--no-export", action="store_true")
    add("--jobs", type=int, default=2, metavar="N")
    add("--speed", action="store_true", help="time both at 1280x720 instead")
    add("--rounds", type=int, default=3, metavar="N", help="of --speed")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    make_pictures(args.out, None)
    picture = Image.open(args.out / "input.png")
    picture.rotate(180).save(args.out / "other.png")
    picture.resize((1280, 720)).save(args.out / "large.png")
    files = [path for path in args.shaders if path.is_file()]
    files += sorted(path for folder in args.shaders for pattern in PATTERNS for path in folder.rglob(pattern))
    random.Random(1).shuffle(files)
    cases = [Case(args, path) for path in files[: args.sample]]

    if args.speed:
        ratios = sorted(filter(None, map(Case.time, cases)))
        low, median, high = statistics.quantiles(ratios, method="inclusive")
        mean = statistics.geometric_mean(ratios)
        print(f"{len(ratios)} shaders take {mean:.2f} of the runner's time, as a geometric mean")
        print(f"least {ratios[0]:.2f}, quartiles {low:.2f}, {median:.2f} and {high:.2f}, most {ratios[-1]:.2f}")
        return 0
    with ThreadPoolExecutor(args.jobs) as pool:
        count = Counter(fact for facts in pool.map(Case.compare, cases) for fact in facts)
    print(f"the runner draws {count['runs']} of {len(cases)}; {count['loads']} load and {count['agrees']} agree")
    print(f"{count['exports']} of {count['single']} with one pass export; {count['export-agrees']} exports agree")
    goals = [("loads", 0.97, "runs"), ("agrees", 0.95, "runs"), ("exports", 0.9, "single")]
    return int(any(count[part] < share * count[whole] for part, share, whole in goals))


if __name__ == "__main__":
    sys.exit(main())
