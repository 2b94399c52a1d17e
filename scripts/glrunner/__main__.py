"""Runs a resource pack's post effect in plain OpenGL, and prints the effect's time for a frame as JSON.

    scripts/python -m glrunner packs/stock PACK --effect transparency --game-version 1.21.9 --input in.png \\
        --particle "0 254 253 255 251" --frames 30 --output out.png

Frame k is drawn at k / fps seconds.
"""

import argparse
import json
import math
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from . import Refused, effect
from .camera import NEAR, Camera
from .device import Device
from .oit import UnorderedParticles
from .packs import Stack, full_id
from .particles import BlendedParticles
from .post import Chain
from .versions import far_depth, game_version
from .world import TARGETS, Pixel, World

# The median of the game's 8 to 40 ticks.
PARTICLE_SECONDS = 0.65


class Particle(NamedTuple):
    frame: int
    colour: bytes
    frames: int | None

    def alive(self, frame: int, fps: float) -> bool:
        return 0 <= frame - self.frame < (math.ceil(PARTICLE_SECONDS * fps) if self.frames is None else self.frames)


def particle(text: str) -> Particle:
    frame, r, g, b, a, *frames = map(int, text.split())
    if len(frames) > 1:
        raise ValueError(text)
    return Particle(frame, bytes([r, g, b, a]), frames[0] if frames else None)


def pixel(text: str) -> Pixel:
    frame, target, x, y, r, g, b, a = text.split()
    if full_id(target) not in TARGETS:
        raise ValueError(target)
    return Pixel(int(frame), full_id(target), int(x), int(y), bytes(map(int, [r, g, b, a])))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("glrunner", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("packs", type=Path, nargs="+", help="folders: the stock assets, then packs, lowest first")
    add("--effect", required=True, metavar="ID")
    add("--game-version", type=game_version, required=True, metavar="V", help="1.16 to 26.4")
    add("--input", type=Path, required=True, metavar="PNG", help="the picture in `main`")
    add("--depth", type=Path, metavar="PNG", help="16-bit grey, as the version stores depth; far if left out")
    add("--frames", type=int, default=1, metavar="N")
    add("--fps", type=float, default=60, metavar="F")
    add("--output", type=Path, metavar="PNG", help="where the last frame goes")
    add("--show", default=effect.MAIN, metavar="TARGET", help="save this target in place of `main`")
    add(
        "--pixel",
        type=pixel,
        action="append",
        default=[],
        metavar="'FRAME TARGET X Y R G B A'",
        help="from FRAME on, set this pixel (y up) of one of the game's targets",
    )
    add(
        "--particle",
        type=particle,
        action="append",
        default=[],
        metavar="'FRAME R G B A [FRAMES]'",
        help=f"from 1.21.6: a particle just before the eyes, which lives FRAMES or {PARTICLE_SECONDS} s",
    )
    add("--improved-transparency", action="store_true", help="from 26.3: order-independent transparency")
    add(
        "--zero-to-one",
        action=argparse.BooleanOptionalAction,
        help="from 26.2: clip z runs from 0 to 1, as on Vulkan. On by default in 26.4",
    )
    add("--position", type=float, nargs=3, default=Camera.position, metavar=("X", "Y", "Z"), help="the camera's")
    add("--yaw", type=float, default=Camera.yaw, help="in degrees; the default, 180, faces -z")
    add("--pitch", type=float, default=Camera.pitch, help="in degrees, downwards")
    add("--fov", type=float, default=Camera.fov, help="the vertical field of view [%(default)s]")
    add("--far", type=float, default=Camera.far, help="the far plane [%(default)s]")
    args = parser.parse_args()
    for name, first in (("particle", "1.21.6"), ("zero_to_one", "26.2"), ("improved_transparency", "26.3")):
        if getattr(args, name) and args.game_version < game_version(first):
            parser.error(f"--{name.replace('_', '-')} needs {first} or later")
    if args.frames < 1 or args.fps <= 0 or not 0 < args.fov < 180 or args.far <= NEAR:
        parser.error("--frames, --fps, --fov or --far is out of range")
    return args


def make_world(args: argparse.Namespace) -> World:
    version = args.game_version
    picture = np.asarray(Image.open(args.input).convert("RGBA"))
    depth = np.full(picture.shape[:2], far_depth(version))
    if args.depth:
        given = Image.open(args.depth)
        if not given.mode.startswith("I") or (given.height, given.width) != picture.shape[:2]:
            raise Refused(f"{args.depth} must be 16-bit grey, and as large as the input")
        depth = np.asarray(given) / 65535
    device = Device(version >= (26, 4) if args.zero_to_one is None else args.zero_to_one)
    camera = Camera(tuple(args.position), args.yaw, args.pitch, args.fov, args.far)
    return World(device, version, camera, picture[::-1], depth[::-1].astype("f4"))


def load_particles(
    args: argparse.Namespace, world: World, stack: Stack
) -> BlendedParticles | UnorderedParticles | None:
    if world.version < (26, 3):
        return BlendedParticles(world, stack) if args.particle else None
    # The game compiles both ways, whatever the setting.
    blended, unordered = BlendedParticles(world, stack), UnorderedParticles(world, stack)
    return unordered if args.improved_transparency else blended


def run(args: argparse.Namespace) -> None:
    stack, world = Stack(args.packs, args.game_version), make_world(args)
    particles = load_particles(args, world, stack)
    chain = Chain(world, stack, effect.load(stack, args.effect))
    targets = world.targets | chain.targets
    if not (shown := targets.get(args.show) or targets.get(full_id(args.show))):
        raise Refused(f"there is no target {args.show}")
    times = []
    for frame in range(args.frames):
        seconds = frame / args.fps
        world.begin_frame()
        if particles and (colours := [each.colour for each in args.particle if each.alive(frame, args.fps)]):
            particles.draw(colours, seconds)
        for each in args.pixel:
            if each.frame <= frame:
                world.draw(each)
        world.device.gl.finish()
        start = time.perf_counter()
        chain.run(seconds)
        world.device.gl.finish()
        times.append(1000 * (time.perf_counter() - start))
    if (fault := world.device.gl.error) != "GL_NO_ERROR":
        raise Refused(f"OpenGL reports {fault}")
    if args.output:
        Image.fromarray(shown.read()[::-1]).save(args.output)
    # The driver compiles in the first frame.
    median = statistics.median(times[1:] or times)
    print(json.dumps({"renderer": world.device.gl.info["GL_RENDERER"], "median_frame_ms": round(median, 3)}))


if __name__ == "__main__":
    try:
        run(arguments())
    except (Refused, OSError) as error:
        sys.exit(f"error: {error}")
