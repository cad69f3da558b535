"""Where Pyodide and the wheels come from. The registries here are folders on a local host."""

import os
import tomllib
from base64 import b64encode
from hashlib import sha256, sha512
from pathlib import Path

import pytest

from symdiscrim import InputError
from symdiscrim.web.site import gathering
from symdiscrim.web.site.compiling import bytecode, zipped
from symdiscrim.web.site.gathering import PYODIDE, Unreachable, gather, requirements
from tests.web.site.hosting import hosted

WHEEL = "tiny-1-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
TINY = zipped({
    "tiny-1.dist-info/METADATA": b"Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
    "tiny-1.dist-info/WHEEL": b"Wheel-Version: 1.0\n",
})  # fmt: skip


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """A folder that serves as npm, as PyPI and as a `source`, for a user with no settings."""
    for name in [name for name in os.environ if name.lower().startswith(("npm_", "pip_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(tmp_path / "npmrc"))
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(gathering, "user_cache_path", lambda *name, **how: tmp_path / "cache")
    monkeypatch.setattr(gathering, "NPM", (tmp_path / "nowhere").as_uri())
    monkeypatch.setattr(gathering, "INTEGRITY", b64encode(sha512(b"runtime").digest()).decode())
    monkeypatch.setattr(gathering, "requirements", lambda: ["tiny"])
    monkeypatch.chdir(tmp_path)
    link = f'<a href="../{WHEEL}#sha256={sha256(TINY).hexdigest()}">{WHEEL}</a>'.encode()
    files = {PYODIDE: b"runtime", f"pyodide/-/{PYODIDE}": b"runtime", WHEEL: TINY}
    for name, content in {**files, "tiny/index.html": link}.items():
        (path := tmp_path / "registry" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "registry"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_users_own_registries_are_asked_once(registry, tmp_path, monkeypatch):
    with hosted(registry) as address:
        (tmp_path / "npmrc").write_text(f'; registry=old\r\nregistry = "{address}" # ours\r\n')
        monkeypatch.setenv("PIP_INDEX_URL", address)
        assert names(gather(None, None, None)) == [PYODIDE, WHEEL]
    assert names(gather(None, None, None)) == [PYODIDE, WHEEL]


def test_a_folder_serves_with_no_network(registry):
    assert names(gather(registry, None, None)) == [PYODIDE, WHEEL]


def test_a_changed_download_is_refused_and_not_kept(registry):
    with hosted(registry) as address:
        (registry / WHEEL).write_bytes(TINY + b"\0")
        with pytest.raises(Unreachable, match="HASHES"):
            gather(None, address, address)
        (registry / "pyodide" / "-" / PYODIDE).write_bytes(b"other")
        with pytest.raises(InputError, match="not the file that Pyodide's makers published"):
            gather(None, address, address)
        with pytest.raises(Unreachable, match=r"gone/pyodide.*404") as refused:
            gather(None, f"{address}gone".replace("//", "//me:secret@"), address)
    assert "secret" not in str(refused.value)
    assert names(gathering.cache()) == []


def test_a_deno_that_cannot_run_leaves_the_source_as_it_is(registry):
    (deno := registry / "deno.whl").write_bytes(zipped({"deno.data/scripts/deno": b"\0"}))
    assert bytecode({"one.py": b"x = 1"}, {}, deno) == {}


def test_the_wheels_are_our_dependencies_less_those_of_the_terminal_and_the_server():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    stated = {line.partition(">")[0] for line in project["project"]["dependencies"]}
    wanted = {line.replace("<", ">").partition(">")[0] for line in requirements()}
    assert stated - wanted == {"certifi", "click", "platformdirs", "rich", "starlette", "uvicorn"}
    assert wanted < stated
