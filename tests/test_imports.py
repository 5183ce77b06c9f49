"""The project's own modules are imported at the top of a file, where a reader looks for them."""

import ast
from pathlib import Path

import p2p_sequence

PACKAGE = Path(p2p_sequence.__file__).parent

CHOICE_OF_COMMAND = {"cli/main.py", "cli/dispatch.py"}
HEAVY_LIBRARIES = {"cli/play.py"}
"""It chooses the full screen, which needs prompt_toolkit, and the pages, which need aiohttp."""


def is_ours(node):
    if isinstance(node, ast.ImportFrom):
        return node.level > 0 or node.module.split(".")[0] == PACKAGE.name
    names = node.names if isinstance(node, ast.Import) else ()
    return any(each.name.split(".")[0] == PACKAGE.name for each in names)


def imports_inside_a_function(path):
    nodes = ast.walk(ast.parse(path.read_bytes()))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    return any(is_ours(node) for function in functions for node in ast.walk(function))


def test_only_the_choice_of_command_imports_our_modules_inside_a_function():
    paths = filter(imports_inside_a_function, PACKAGE.rglob("*.py"))
    found = {path.relative_to(PACKAGE).as_posix() for path in paths}
    assert found == CHOICE_OF_COMMAND | HEAVY_LIBRARIES
