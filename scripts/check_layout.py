#!/usr/bin/env python3
"""Checks the rules of docs/development.md that the compiler cannot.

A folder of src uses only those declared above it in lib.rs, no files import each other in a
circle, only src/os knows the platform, and the harness names no game.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

SOURCE = Path(__file__).resolve().parent.parent / "src"
PLATFORM = re.compile(
    r"\b(libc|rustix|sysinfo)::|std::os::|target_os|cfg\((unix|windows)|/proc/"
)
GAMES = re.compile(r"linja|connect6|cozy_chess", re.IGNORECASE)
# These come after the harness, and may name the built-in games.
PROGRAM = {"games", "cli", "app"}


def module_of(path: Path) -> Module:
    parts = path.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] == "mod" else parts


def code_of(path: Path) -> str:
    """The file without its tests and its examples."""
    text = path.read_text().split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"(?s)/// ```.*?/// ```", "", text)


def expand(tree: str) -> Iterator[Module]:
    """The paths in a `use` tree such as `a::{b, c::{d, e}}`."""
    prefix, brace, rest = tree.partition("{")
    start = tuple(part for part in prefix.split(" as ")[0].strip().split("::") if part)
    if not brace:
        yield start
        return
    depth, item = 0, ""
    for character in rest.rstrip().removesuffix("}") + ",":
        depth += (character == "{") - (character == "}")
        if character != "," or depth > 0:
            item += character
        elif item.strip():
            yield from (start + path for path in expand(item))
            item = ""


def absolute(path: Module, module: Module) -> Module:
    if path[0] == "crate":
        return path[1:]
    while path and path[0] == "super":
        path, module = path[1:], module[:-1]
    return module + (path[1:] if path[:1] == ("self",) else path)


def uses(code: str, module: Module, is_public: bool) -> Iterator[Module]:
    for public, tree in re.findall(r"(?m)^(pub(?:\(\w+\))? )?use ([^;]+);", code):
        if bool(public) == is_public:
            yield from (absolute(path, module) for path in expand(tree))


def imports(files: dict[Module, str]) -> dict[Module, set[Module]]:
    """For each file, those that define what it imports."""
    exports = {
        (*module, path[-1]): path
        for module, code in files.items()
        for path in uses(code, module, is_public=True)
    }

    def home(path: Module) -> Module:
        while exports.get(path, path) != path:
            path = exports[path]
        while path and path not in files:
            path = path[:-1]
        return path

    return {
        module: {home(path) for path in uses(code, module, is_public=False)}
        - {module, ()}
        for module, code in files.items()
    }


def faults() -> Iterator[str]:
    paths = (
        path
        for path in SOURCE.rglob("*.rs")
        if path.stem not in {"lib", "main", "tests"}
    )
    files = {module_of(path): code_of(path) for path in paths}
    layers = re.findall(r"(?m)^(?:pub )?mod (\w+);", (SOURCE / "lib.rs").read_text())
    graph = imports(files)
    for module, code in sorted(files.items()):
        name = "/".join(module)
        for used in sorted(graph[module]):
            if layers.index(used[0]) > layers.index(module[0]):
                yield f"{name} uses {'/'.join(used)}, which is declared below it"
        if module[0] != "os" and (found := PLATFORM.search(code)):
            yield f"{name} knows the platform: {found[0]}"
        if module[0] not in PROGRAM and (found := GAMES.search(code)):
            yield f"{name} names {found[0]}"
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = error.args[1]
            yield "a circle of imports: " + " <- ".join(
                "/".join(module) for module in circle
            )
            graph[circle[1]].discard(circle[0])


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
