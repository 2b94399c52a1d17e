"""Parse the functions of exported data packs under the game's command trees, as the `mecha` package has them.

    scripts/python scripts/check_datapacks.py

It exports every pipeline in pipelines/, and one with what they lack. The exit status is 1 if a command does not parse.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from mecha import CommandSpec, CommandTree, DiagnosticError, Mecha, get_parsers
from processes import ROOT, add_postfx_option, output_of

VERSIONS = "1.21.6-26.4"
FIRST_TREE = (1, 21, 6)
# The installed mecha has one tree for all of 1.21. This release has one for each version, but needs Python 3.14,
# so only its data is read.
TREES_FROM = "0.107.0"
SCORED = {
    "version": 1,
    "channels": [
        {"name": "fear", "score": {"objective": "fear", "scale": 0.01}},
        {"name": "tint", "initial": [1, 1, 1]},
    ],
    "cues": {"pulse": {"loop": 0.33, "steps": [{"at": 0.1, "channel": "tint", "value": [1, 0, 0]}]}},
    "passes": [{"effect": "shake", "params": {"amount": {"channel": "fear"}}}],
}
BAD_COMMANDS = [
    "scorebored players set @s fear 1",
    "scoreboard players set @s fear 0.5",
    "execute as @a run function",
    "particle minecraft:entity_effect{color:1 ~ ~ ~ 0 0 0 0 1 force @s",
    "$particle minecraft:entity_effect{color:$(colour)} ~ ~ ~ 0 0 0 0 1 forced @s",
    "$say a macro line needs a variable",
    "scoreboard players set @s fear $(value)",
]


def command_trees() -> dict[str, Mecha]:
    wheel = ROOT / "target" / "python" / f"mecha-{TREES_FROM}-py3-none-any.whl"
    if not wheel.exists():
        options = ["--no-deps", "--only-binary=:all:", "--python-version=3.14", "--dest", wheel.parent]
        output_of(sys.executable, "-m", "pip", "download", *options, f"mecha=={TREES_FROM}")
    with ZipFile(wheel) as archive:
        names = [re.fullmatch(r"mecha/resources/(\d+(?:_\d+)+)\.json", name) for name in archive.namelist()]
        texts = {tuple(map(int, name[1].split("_"))): archive.read(name[0]) for name in names if name}
    trees = {}
    for version in sorted(version for version in texts if version >= FIRST_TREE):
        tree = CommandTree.parse_raw(texts[version])
        trees[".".join(map(str, version))] = Mecha(spec=CommandSpec(tree=tree, parsers=get_parsers("1.21")))
    return trees


def commands(function: Path) -> list[tuple[int, str]]:
    """Each with its line number. A backslash at the end of a line continues it."""
    found = list[tuple[int, str]]()
    for number, line in enumerate(map(str.strip, function.read_text().splitlines()), 1):
        if found and found[-1][1].endswith("\\"):
            found[-1] = found[-1][0], found[-1][1][:-1] + line
        else:
            found.append((number, line))
    return [(number, line) for number, line in found if line and not line.startswith("#")]


def fault(tree: Mecha, command: str) -> str:
    if command.startswith("$"):
        command, variables = re.subn(r"\$\(\w+\)", "1", command[1:])
        if not variables:
            return "A macro line has no variable."
    try:
        tree.parse(command)
    except DiagnosticError as error:
        return " ".join(diagnostic.message for diagnostic in error.diagnostics.exceptions)
    return ""


def faults(trees: dict[str, Mecha], pack: Path) -> list[str]:
    return [
        f"{function.relative_to(pack)}:{number}: in {version}: {why}\n    {command}"
        for function in sorted(pack.rglob("*.mcfunction"))
        for number, command in commands(function)
        for version, tree in trees.items()
        if (why := fault(tree, command))
    ]


def prove_that_it_can_fail(trees: dict[str, Mecha], pack: Path) -> None:
    function = pack / "data" / "bad" / "function" / "bad.mcfunction"
    function.parent.mkdir(parents=True)
    for command in BAD_COMMANDS:
        function.write_text(f"say a good line\n{command}\n")
        if len(faults(trees, pack)) != len(trees):
            sys.exit(f"error: the check does not find just this bad command: {command}")
    print(f"{len(BAD_COMMANDS)} bad commands are refused, as they should be")


def check(trees: dict[str, Mecha], postfx: str, pipeline: str | Path, folder: Path) -> bool:
    output_of(postfx, "export", pipeline, "--game-version", VERSIONS, "--output", folder)
    functions = list((folder / "datapack").rglob("*.mcfunction"))
    found = faults(trees, folder / "datapack") if functions else ["no function was exported"]
    total = sum(len(commands(function)) for function in functions)
    print(f"{folder.name:12} {len(functions):3} functions, {total:4} commands, {len(found)} faults", *found, sep="\n")
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_postfx_option(parser)
    postfx = parser.parse_args().postfx
    if not (trees := command_trees()):
        sys.exit("error: mecha has no command tree for the exported versions")
    print(f"command trees: {', '.join(trees)}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        prove_that_it_can_fail(trees, folder / "bad")
        names = sorted(path.stem for path in (ROOT / "pipelines").glob("*.json"))
        results = [check(trees, postfx, name, folder / name) for name in names]
        (folder / "scored.json").write_text(json.dumps(SCORED))
        results.append(check(trees, postfx, folder / "scored.json", folder / "scored"))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
