"""Finds the strings in the source that look like words for a person, and are in no catalogue."""

import ast
import re
from pathlib import Path

import p2p_sequence
from p2p_sequence.cli.flags import COMMANDS
from p2p_sequence.console.screen.toolkit.theme import STYLE
from scripts.catalogues import MARKERS

PACKAGE = Path(p2p_sequence.__file__).parent
_NOT_FOR_PLAYERS = ("console/json/", "cli/bot.py", "toolkit/theme.py")
"""What programs read and write is in English, and the theme is in prompt_toolkit's own language."""
SOURCES = [
    path
    for name in ("cli", "console", "presenter", "web")
    for path in sorted((PACKAGE / name).rglob("*.py"))
    if not any(part in path.as_posix() for part in _NOT_FOR_PLAYERS)
]

_PROSE = re.compile(
    r"""^[\W\d]*([A-Z][a-z]|A [a-z]|OK$)|[a-z][,:;]? +[{"]?[a-z}]|\}('s|,)? +\(?[a-z]"""
)
_STYLES = {name for rule, _ in STYLE.style_rules for name in rule.split()}
_PROPER_NAMES = {"Enter", "Esc", "Tab", "Ctrl-U", "Sequence"}
_NEVER_SHOWN = {
    "commands.py": {"{} standings", " -m p2p_sequence"},
    "parser.py": {"on {}", "{} on {}"},
    "phrases.py": {"Cc", "Cf", "Cs", "Zl", "Zp"},
    "questions.py": {"name {}"},
    "requests.py": {"request {}", "seat moved"},
    "own_records.py": {"claimed by others"},
    "certificate.py": {"p2p-sequence {}"},
    "files.py": {'"see files.py"'},
    "guards.py": {"Host"},
    "languages.py": {"Accept-Language"},
    "routes.py": {"Accept-Encoding, Accept-Language, Cookie", "Serving {} failed"},
}


def looks_like_prose(text):
    words = text.replace("{}", "").split()
    is_a_style = all(word in _STYLES or word in ("chip", "team", "locked") for word in words)
    is_flags = 2 * sum(word.startswith("--") for word in words) >= len(words)
    is_an_example = text.partition(" ")[0] in COMMANDS and re.search(r'--|[\d"]|\.record', text)
    excused = is_a_style or is_flags or is_an_example or text in _PROPER_NAMES
    return bool(_PROSE.search(text)) and not excused


def text_of(node):
    """With `{}` for each place of an f-string."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)


def bare_strings(node):
    """Those that are values. One that is only compared or looked up is never shown."""
    match node:
        case ast.Constant(str()):
            yield node
            return
        case ast.JoinedStr():
            yield node
            children = [it.value for it in node.values if isinstance(it, ast.FormattedValue)]
        case ast.Expr(ast.Constant()) | ast.Assert() | ast.Compare() | ast.pattern() | ast.arg():
            return
        case ast.Call(ast.Attribute(ast.Name("re"))) | ast.Call(ast.Attribute(_, "split")):
            return
        case ast.Call(ast.Name(name)) if name in MARKERS:
            children = [*node.args[len(MARKERS[name]) :], *node.keywords]
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            children = [node.args, *node.body]
        case ast.Dict():
            children = node.values
        case ast.Subscript() | ast.AnnAssign():
            children = [node.value] if node.value else []
        case _:
            children = ast.iter_child_nodes(node)
    for child in children:
        yield from bare_strings(child)


def bypassing(tree, file_name):
    found = (node for node in bare_strings(tree) if looks_like_prose(text_of(node)))
    return [node for node in found if text_of(node) not in _NEVER_SHOWN.get(file_name, ())]
