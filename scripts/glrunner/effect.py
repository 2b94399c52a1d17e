"""Reads an effect's JSON, of any era, into one plain description."""

from dataclasses import dataclass, field
from typing import Any

from . import Refused
from .blocks import listed_block
from .packs import Stack, asset, full_id
from .versions import Version

Colour = tuple[float, float, float, float]
MAIN = "minecraft:main"
# The game's layers under each effect, by the names that effects declare up to 1.21.1.
LAYERS = {
    "minecraft:transparency": {
        "translucent": "minecraft:translucent",
        "itemEntity": "minecraft:item_entity",
        "particles": "minecraft:particles",
        "weather": "minecraft:weather",
        "clouds": "minecraft:clouds",
    },
    "minecraft:entity_outline": {"final": "minecraft:entity_outline"},
}
COMPONENTS = {"int": 1, "ivec3": 3, "float": 1, "vec2": 2, "vec3": 3, "vec4": 4, "matrix4x4": 16}


@dataclass
class Declared:
    """A target of the effect's own. A missing size is the screen's."""

    width: int | None = None
    height: int | None = None
    persistent: bool = False
    clear: Colour = (0, 0, 0, 0)


@dataclass
class Input:
    sampler: str
    size_uniform: str
    bilinear: bool
    target: str = ""
    depth: bool = False
    texture: str = ""
    declared_size: tuple[int, int] = (0, 0)


@dataclass
class Loose:
    """A loose uniform, up to 1.21.5."""

    integer: bool
    values: list[float]
    set_by_pass: bool = False


@dataclass
class Pass:
    vertex: str
    fragment: str
    inputs: list[Input]
    output: str
    samplers: list[str]
    loose: dict[str, Loose] = field(default_factory=dict)
    blocks: dict[str, bytes] = field(default_factory=dict)
    defines: dict[str, str] = field(default_factory=dict)
    blend: dict[str, str] | None = None


@dataclass
class Effect:
    """A target that is not among `targets` is the game's, under its id."""

    targets: dict[str, Declared]
    passes: list[Pass]


def load(stack: Stack, name: str) -> Effect:
    name, old = full_id(name), stack.version < (1, 21, 2)
    path = asset(name, "shaders/post" if old else "post_effect", ".json")
    layers = {} if name == "minecraft:transparency" and stack.version >= (26, 3) else LAYERS.get(name, {})
    try:
        effect = old_effect(stack, stack.json(path), layers) if old else new_effect(stack, stack.json(path))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Refused(f"{path} has not the shape of this version's effects: {error!r}") from error
    for step in effect.passes:
        for target in [step.output, *(read.target for read in step.inputs if read.target)]:
            if target not in [MAIN, *effect.targets, *layers.values()]:
                raise Refused(f"{path} uses the target {target}, which it neither declares nor is given")
    return effect


def program_pass(program: Any, folder: str, entry: Any, inputs: list[Input], output: str) -> Pass:
    """A pass up to 1.21.4, where a program file lists all that is ever set."""
    loose = {}
    for uniform in program.get("uniforms", []):
        values = [float(value) for value in uniform["values"]]
        loose[uniform["name"]] = Loose(
            uniform["type"] == "int", values * uniform["count"] if len(values) == 1 else values
        )
    for uniform in entry.get("uniforms", []):
        if not (listed := loose.get(uniform["name"])):
            raise Refused(f"a pass sets {uniform['name']}, which its program does not list")
        values = [float(value) for value in uniform["values"]][: len(listed.values)]
        listed.values[: len(values)] = values
        listed.set_by_pass = True
    vertex, fragment = asset(program["vertex"], folder, ".vsh"), asset(program["fragment"], folder, ".fsh")
    return Pass(vertex, fragment, inputs, output, [sampler["name"] for sampler in program.get("samplers", [])], loose)


def old_effect(stack: Stack, data: Any, layers: dict[str, str]) -> Effect:
    entries: list[Any] = [{"name": entry} if isinstance(entry, str) else entry for entry in data.get("targets", [])]
    known = {entry["name"]: layers.get(entry["name"], entry["name"]) for entry in entries} | {MAIN: MAIN}
    targets = {
        entry["name"]: Declared(entry.get("width"), entry.get("height"))
        for entry in entries
        if entry["name"] not in [MAIN, *layers]
    }
    passes = []
    for entry in data.get("passes", []):
        linear = entry.get("use_linear_filter", False) and stack.version >= (1, 20, 5)
        inputs = [Input("DiffuseSampler", "InSize", linear, known[entry["intarget"]])]
        for number, aux in enumerate(entry.get("auxtargets", [])):
            read = Input(aux["name"], f"AuxSize{number}", linear)
            if (target := aux["id"].removesuffix(":depth")) in known:
                read.target, read.depth = known[target], target != aux["id"]
            else:
                read.texture, read.bilinear = asset(aux["id"], "textures/effect", ".png"), aux["bilinear"]
                read.declared_size = aux["width"], aux["height"]
            inputs.append(read)
        program = stack.json(asset(entry["name"], "shaders/program", ".json"))
        passes.append(program_pass(program, "shaders/program", entry, inputs, known[entry["outtarget"]]))
        passes[-1].blend = program.get("blend")
    return Effect(targets, passes)


def new_target(version: Version, entry: Any) -> Declared:
    width, height = entry.get("width"), entry.get("height")
    if version < (1, 21, 6):
        return Declared(width, height) if width and height else Declared()
    clear = entry.get("clear_color", 0)
    if isinstance(clear, int):
        clear = [(clear >> shift & 255) / 255 for shift in (16, 8, 0, 24)]
    return Declared(width, height, entry.get("persistent", False), tuple(clear))


def new_input(entry: Any) -> Input:
    read = Input(f"{entry['sampler_name']}Sampler", f"{entry['sampler_name']}Size", entry.get("bilinear", False))
    if "target" in entry:
        read.target, read.depth = full_id(entry["target"]), entry.get("use_depth_buffer", False)
    else:
        read.texture = asset(entry["location"], "textures/effect", ".png")
        read.declared_size = entry["width"], entry["height"]
    return read


def typed_uniform(entry: Any) -> Loose:
    """In 1.21.5."""
    integer, count, values = entry["type"] in ("int", "ivec3"), COMPONENTS[entry["type"]], entry["values"]
    values = values * count if len(values) == 1 and not integer else values + [0] * count
    return Loose(integer, values[:count], set_by_pass=True)


def new_pass(stack: Stack, entry: Any) -> Pass:
    inputs, output = [new_input(read) for read in entry.get("inputs", [])], full_id(entry["output"])
    samplers = [read.sampler for read in inputs]
    if len(set(samplers)) < len(samplers):
        raise Refused(f"a pass into {output} has two inputs of one name")
    if stack.version < (1, 21, 5):
        program = stack.json(asset(entry["program"], "shaders", ".json"))
        step, defines = program_pass(program, "shaders", entry, inputs, output), program.get("defines", {})
        step.defines = defines.get("values", {}) | dict.fromkeys(defines.get("flags", []), "")
        return step
    vertex = asset(entry["vertex_shader"], "shaders", ".vsh")
    step = Pass(vertex, asset(entry["fragment_shader"], "shaders", ".fsh"), inputs, output, samplers)
    if stack.version < (1, 21, 6):
        step.loose = {item["name"]: typed_uniform(item) for item in entry.get("uniforms", []) if "values" in item}
    else:
        step.blocks = {name: listed_block(stack.version, items) for name, items in entry.get("uniforms", {}).items()}
    return step


def new_effect(stack: Stack, data: Any) -> Effect:
    targets = {full_id(name): new_target(stack.version, entry) for name, entry in data.get("targets", {}).items()}
    return Effect(targets, [new_pass(stack, entry) for entry in data.get("passes", [])])
