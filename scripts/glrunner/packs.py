"""Finds files in a stack of resource packs."""

import json
import posixpath
import re
import sys
from pathlib import Path
from typing import Any

from . import Refused
from .versions import Version, resource_format


def full_id(name: str) -> str:
    return name if ":" in name else f"minecraft:{name}"


def asset(name: str, folder: str, suffix: str = "") -> str:
    """Where an id's file is, under `assets/`."""
    namespace, _, path = full_id(name).partition(":")
    return f"{namespace}/{folder}/{path}{suffix}"


def read_text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def read_json(file: Path, version: Version) -> Any:
    text = read_text(file)
    if version < (1, 21, 7):
        text = re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda found: found[1] or "", text, flags=re.DOTALL)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise Refused(f"{file}: {error}") from error


def format_bound(bound: Any, default_minor: int) -> tuple[int, int]:
    numbers = bound if isinstance(bound, list) else [bound]
    return int(numbers[0]), numbers[1] if len(numbers) > 1 else default_minor


def overlay_applies(entry: Any, version: Version) -> bool:
    formats = entry.get("formats")
    if version >= (1, 21, 9) and "min_format" in entry:
        low, high = entry["min_format"], entry["max_format"]
    elif isinstance(formats, dict):
        low, high = formats["min_inclusive"], formats["max_inclusive"]
    elif isinstance(formats, list):
        low, high = formats
    elif formats is not None:
        low = high = formats
    else:
        return False
    return format_bound(low, 0) <= resource_format(version) <= format_bound(high, sys.maxsize)


class Stack:
    """The stock assets and the packs above them, as one game version sees them."""

    def __init__(self, folders: list[Path], version: Version) -> None:
        self.version = version
        self.roots: list[Path] = []
        for number, folder in enumerate(folders):
            if not (folder / "pack.mcmeta").is_file():
                raise Refused(f"{folder} is not a folder with a pack.mcmeta")
            self.roots.append(folder)
            # The stock pack holds every version in overlays, even those that had none.
            if number == 0 or version >= (1, 20, 2):
                entries = read_json(folder / "pack.mcmeta", version).get("overlays", {}).get("entries", [])
                self.roots += [folder / entry["directory"] for entry in entries if overlay_applies(entry, version)]

    def find(self, path: str) -> Path | None:
        path = posixpath.normpath(path)
        if path.startswith(("..", "/")):
            return None
        return next((file for root in reversed(self.roots) if (file := root / "assets" / path).is_file()), None)

    def file(self, path: str) -> Path:
        if found := self.find(path):
            return found
        raise Refused(f"no pack has assets/{path}")

    def json(self, path: str) -> Any:
        return read_json(self.file(path), self.version)
