"""Imports point one way, towards the core."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "symdiscrim"
MAY_IMPORT = {
    "core": set(),
    "reading": {"core"},
    "methods": {"core"},
    "simulation": {"core"},
    "documents": {"core"},
    "marking": {"core", "reading", "methods", "documents"},
    "exams": {
        "core",
        "reading",
        "methods",
        "documents",
        "simulation",
        "marking",
        "answers",
        "solution",
    },
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below(layer):
    names = {name for path in (PACKAGE / layer).rglob("*.py") for name in imported(path)}
    used = {name.split(".")[1] for name in names if name.startswith("symdiscrim.")}
    assert "core" in used
    assert used <= MAY_IMPORT[layer] | {layer}
