"""The source uses only the public names of libraries, so that it survives their next release."""

import ast
import re
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "symdiscrim"
# These begin with an underscore, but their libraries document them for use from outside.
DOCUMENTED = re.compile(
    r"_replace|_asdict|_fields|_make|_exit"  # of named tuples, and of os
    r"|_eval_evalf|_eval_is_\w+|_latex|_print|_print_[A-Z]\w*"  # SymPy's hooks for subclasses
)
DOCUMENTED_MODULES = {
    "markdown_it.token",
    "numpy.typing",
    "rich.console",
    "rich.progress",
    "scipy.special",
    "starlette.applications",
    "starlette.middleware",
    "starlette.middleware.trustedhost",
    "starlette.requests",
    "starlette.responses",
    "starlette.routing",
    "sympy.polys.matrices",
    "tomlkit.items",
}


def is_private(name):
    return bool(re.fullmatch(r"_[^_]\w*", name)) and not DOCUMENTED.fullmatch(name)


def is_internal(path):
    """Whether a dotted path leads into a library through a private name or an inner module."""
    library, *inner = path.split(".")
    if library == "symdiscrim":
        return False
    is_listed = not inner or library in sys.stdlib_module_names or path in DOCUMENTED_MODULES
    return not is_listed or any(map(is_private, [library, *inner]))


def own_names(tree):
    """The methods, fields and attributes of `self` that a file defines."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            methods = ast.FunctionDef | ast.AsyncFunctionDef
            yield from (item.name for item in node.body if isinstance(item, methods))
            stored = (item for item in node.body if isinstance(item, ast.Assign | ast.AnnAssign))
            yield from (n.id for item in stored for n in ast.walk(item) if isinstance(n, ast.Name))
        match node:
            case ast.Attribute(value=ast.Name("self"), ctx=ast.Store()):
                yield node.attr


def is_offence(node, own, inherited):
    match node:
        case ast.Import(names=names):
            return any(is_internal(alias.name) for alias in names)
        case ast.ImportFrom(module=module, names=names, level=0):
            is_ours = module.startswith("symdiscrim")
            return is_internal(module) or (not is_ours and any(is_private(a.name) for a in names))
        case ast.Attribute(value=ast.Name("self"), attr=name) if name in inherited:
            return False
        case ast.Attribute(value=ast.Name("sp" | "sympy" | "mpmath"), attr=name):
            return is_private(name) or name in ("core", "polys", "matrices", "printing", "libmp")
        case (
            ast.Attribute(attr=name)
            | ast.Call(func=ast.Name("getattr" | "hasattr"), args=[_, ast.Constant(name), *_])
        ):
            return is_private(name) and name not in own
    return False


def offences(source, inherited=()):
    """A private attribute is a library's unless the file defines it or `self` inherits it."""
    tree = ast.parse(source)
    own = set(own_names(tree))
    nodes = (node for node in ast.walk(tree) if is_offence(node, own, inherited))
    return [f"line {node.lineno}: {ast.unparse(node)}" for node in nodes]


def test_the_source_uses_no_private_name_of_a_library():
    sources = {path: path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
    ours = {name for source in sources.values() for name in own_names(ast.parse(source))}
    found = {path: offences(source, ours) for path, source in sources.items()}
    assert PACKAGE / "answers.py" in found
    assert {file: lines for file, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    "source",
    [
        "number._prec",
        "number._mpf_",
        "matrix._rep = rep",
        "sp.Mul._from_args(factors)",
        "getattr(number, '_prec', 0)",
        "sp.core.evalf.PrecisionExhausted",
        "from sympy.core.evalf import PrecisionExhausted",
        "from sympy import _private",
        "import mpmath.libmp",
        "from collections import _chain",
    ],
)
def test_a_private_name_is_found(source):
    assert len(offences(source)) == 1
