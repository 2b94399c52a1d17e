"""Runs postfx and other programs for the scripts."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def add_postfx_option(parser: argparse.ArgumentParser, default: str | None = "target/release/postfx") -> None:
    binary = os.environ.get("POSTFX") or (default and str(ROOT / default))
    parser.add_argument("--postfx", default=binary, help=f"the binary [default: $POSTFX, or else {default or 'none'}]")


def run(*command: object, seconds: float = 600, **env: str) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, env=os.environ | env, capture_output=True, text=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(words, 1, "", "error: timed out")
    except OSError as error:
        sys.exit(f"error: cannot run {words[0]}: {error.strerror}")


def complaint(done: subprocess.CompletedProcess[str]) -> str:
    """The line that best says why a run failed, or nothing if it worked."""
    lines = [line for line in done.stderr.splitlines() if line.strip() and not re.match(r"[ \d]*\|", line)] or [
        f"exit status {done.returncode}"
    ]
    return next((line for line in lines if "error" in line), lines[-1]) if done.returncode else ""


def output_of(*command: object, **env: str) -> str:
    done = run(*command, seconds=600, **env)
    if done.returncode:
        sys.exit(complaint(done))
    return done.stdout
