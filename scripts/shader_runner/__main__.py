"""Runs a Shadertoy or ISF shader in plain OpenGL, and prints its time for a frame as JSON.

    scripts/python -m shader_runner water.frag --input in.png --frames 30 --output out.png

Frame k is drawn at k / fps seconds.
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

from PIL import Image

from . import Refused
from .device import Device, Tick
from .isf import Isf
from .shadertoy import Shadertoy


def main() -> None:
    parser = argparse.ArgumentParser(
        "shader_runner", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("shader", type=Path, help="ISF if it ends in .fs")
    add("--input", type=Path, required=True, metavar="PNG")
    add("--other", type=Path, metavar="PNG", help="for ISF's further images [default: the input]")
    add("--values", type=json.loads, default={}, metavar="JSON", help="an object of uniforms to set")
    add("--frames", type=int, default=1, metavar="N")
    add("--fps", type=float, default=60, metavar="F")
    add("--output", type=Path, metavar="PNG", help="where the last frame goes")
    args, device, times = parser.parse_args(), Device(), []
    shader = (
        Isf(device, args.shader, args.input, args.other or args.input, args.values)
        if args.shader.suffix == ".fs"
        else Shadertoy(device, args.shader, args.input)
    )
    for frame in range(args.frames):
        start = time.perf_counter()
        output = shader.draw(Tick(frame, frame / args.fps, min(frame, 1) / args.fps), args.values)
        device.gl.finish()
        times.append(1000 * (time.perf_counter() - start))
    if args.output:
        picture = Image.frombytes("RGBA", output.size, output.read(components=4))
        picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(args.output)
    # The driver compiles in the first frame.
    print(json.dumps({"median_frame_ms": round(statistics.median(times[1:] or times), 3)}))


if __name__ == "__main__":
    try:
        main()
    except (Refused, OSError, KeyError, ValueError, TypeError, NameError) as error:
        sys.exit(f"error: {error!r}")
