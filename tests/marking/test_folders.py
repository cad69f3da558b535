"""Within `marking`, each folder imports only those before it."""

import pytest

from tests.test_layers import PACKAGE, imported

ORDER = ["verdicts", "script", "numerics", "key", "author", "links", "judges"]


@pytest.mark.parametrize("folder", ORDER[1:])
def test_a_folder_imports_only_those_before_it(folder):
    paths = (PACKAGE / "marking" / folder).rglob("*.py")
    names = {name for path in paths for name in imported(path)}
    used = {name.split(".")[2] for name in names if name.startswith("symdiscrim.marking.")}
    assert folder in used
    assert used <= set(ORDER[: ORDER.index(folder) + 1])
