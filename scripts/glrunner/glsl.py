"""Turns a pack's shader files into text for the driver, and holds them to the rules that 26.3 brings."""

import posixpath
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from .packs import Stack, asset, read_text

VERSION = re.compile(r"^[ \t]*#[ \t]*version[ \t]+(\d+)(.*)", re.MULTILINE)
IMPORT = re.compile(r'#[ \t]*moj_import[ \t]*(?:<([^>\n]+)>|"([^"\n]+)")')
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]', re.MULTILINE)
DECLARATION = re.compile(
    r"(?:^|(?<=;))[ \t]*(?:flat\s+)?(?P<layout>layout\s*\([^)]*\)\s*)?(?:(?:flat|smooth|noperspective|centroid)\s+)*"
    r"(?P<storage>uniform|in|out)\s+(?:(?:lowp|mediump|highp)\s+)?(?P<type>\w+)(?:\s*\{|\s+(?P<names>[^;(){]+);)",
    re.MULTILINE,
)
# The stock pack's file has empty hooks. Ours draws.
OIT_INCLUDE = "minecraft/shaders/include/oit.glsl"
OIT_OUTPUT = "runnerAbsorbance"


def uncommented(file: Path) -> str:
    return re.sub(r"//[^\n]*|/\*.*?\*/", " ", read_text(file), flags=re.DOTALL)


def with_imports(stack: Stack, top: str) -> str:
    """`#moj_import` pastes each file once, whatever `#if` is around it."""
    pasted = set[str]()

    def expand(path: str, folder: str) -> str:
        def paste(found: re.Match[str]) -> str:
            named = asset(found[1], "shaders/include") if found[1] else posixpath.normpath(f"{folder}/{found[2]}")
            if named in pasted:
                return ""
            pasted.add(named)
            return expand(named, posixpath.dirname(top if found[1] else named)) + "\n"

        return IMPORT.sub(paste, uncommented(stack.file(path)))

    text = expand(top, posixpath.dirname(top))
    if not (versions := VERSION.findall(text)):
        return text
    return f"#version {max(int(number) for number, _ in versions)}{versions[0][1]}\n{VERSION.sub('', text)}"


def with_includes(stack: Stack, file: Path, parents: tuple[Path, ...] = ()) -> str:
    """`#include` pastes every time, and a missing file matters only where the preprocessor gets to it."""

    def paste(found: re.Match[str]) -> str:
        path = asset(found[1], "shaders/include")
        included = Path(__file__).with_name("oit.glsl") if path == OIT_INCLUDE else stack.find(path)
        if not included:
            return f"#error no pack has assets/{path}"
        return "" if included in parents else with_includes(stack, included, (*parents, file)) + "\n"

    return INCLUDE.sub(paste, uncommented(file))


def with_vulkan_rules(text: str, supplied: Collection[str], no_output: bool) -> str:
    """Puts `#error` before each forbidden declaration: the driver knows which `#if` holds, but drops unused names."""

    def fault(found: re.Match[str]) -> str:
        names = re.findall(r"(?:^|,)\s*(\w+)", found["names"] or found["type"])
        if found["storage"] != "uniform":
            if no_output and found["storage"] == "out" and names != [OIT_OUTPUT]:
                return f"{names[0]} is a colour output, which this phase must not declare"
            return "" if "location" in (found["layout"] or "") else f"{names[0]} has no location"
        if found["names"] and "sampler" not in found["type"]:
            return f"{names[0]} is a loose uniform"
        return next(
            (f"{name} is declared, but the game does not supply it" for name in names if name not in supplied), ""
        )

    text = DECLARATION.sub(lambda found: f"\n#error {why}\n{found[0]}" if (why := fault(found)) else found[0], text)
    text = re.sub(r"\bgl_(Vertex|Instance)ID\b", r"gl_\1ID_is_not_in_Vulkan", text)
    return re.sub(r"\bgl_(Vertex|Instance)Index\b", r"gl_\1ID", text)


def source(stack: Stack, path: str, defines: Mapping[str, str], supplied: Collection[str]) -> str:
    """One stage's text. `supplied` names the samplers and blocks that the game will bind."""
    fragment = path.endswith(".fsh")
    if stack.version >= (26, 3):
        no_output = fragment and "OIT_ALPHA_ONLY" in defines
        text = with_vulkan_rules(with_includes(stack, stack.file(path)), supplied, no_output)
        defines = {**defines, "RUNNER_FRAGMENT": ""} if fragment else defines
    elif stack.version >= (1, 21, 2):
        text = with_imports(stack, path)
    else:
        text = uncommented(stack.file(path))
    lines = "".join(f"\n#define {name} {value}" for name, value in defines.items())
    start = found.end() if (found := VERSION.search(text)) else 0
    return f"{text[:start]}{lines}\n{text[start:]}".strip()
