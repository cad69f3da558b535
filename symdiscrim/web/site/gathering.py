"""Fetching Pyodide and the wheels, once, into the user's cache."""

import os
import re
import ssl
import subprocess
import sys
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256, sha512
from http.client import HTTPException
from importlib.metadata import requires
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import certifi
from platformdirs import user_cache_path

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.progress import tracked
from symdiscrim.reading.files import content_of

# The hash is npm's `dist.integrity`. The Python and the platform are in its pyodide-lock.json.
VERSION = "314.0.8"
INTEGRITY = (
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
FOR_PYODIDE = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")
PYODIDE = f"pyodide-{VERSION}.tgz"
LARGEST_PYODIDE = 50 * 2**20  # bytes
DENO = "deno>=2.5,<3"
NPM = "https://registry.npmjs.org"
NOT_IN_BROWSER = ("certifi", "click", "platformdirs", "rich", "starlette", "uvicorn")
PATIENCE = 60  # seconds for which a registry may be silent


class Unreachable(InputError):
    """A registry or a folder did not give what a site needs."""


def gather(source: Path | None, npm: str | None, pypi: str | None) -> Path:
    """Return a folder with Pyodide, the wheels for it, and Deno's wheel if this system has one."""
    wanted = requirements()
    key = repr([VERSION, wanted, DENO, source and _listing(source), npm, pypi])
    kept = cache() / f"downloads-{sha256(key.encode()).hexdigest()[:12]}"
    if kept.is_dir():
        return kept
    index = ["--index-url", pypi] if pypi else []
    place = ["--no-index", "--find-links", str(source)] if source else index
    with TemporaryDirectory(dir=cache()) as scratch:
        draft = Path(scratch, "downloads")
        draft.mkdir()
        steps: tuple[Callable[[], object], ...] = (
            lambda: (draft / PYODIDE).write_bytes(_pyodide(source, npm)),
            lambda: _download([*place, *FOR_PYODIDE, *wanted], draft),
            lambda: _download_deno(place, draft),
        )
        for step in tracked(steps, "Fetching Python for the browser"):
            step()
        with suppress(OSError):  # another run has finished first
            draft.rename(kept)
    return kept


def requirements() -> list[str]:
    needed = (line for line in requires("symdiscrim") or () if "extra ==" not in line)
    return [line for line in needed if re.split(r"[^\w.-]", line)[0] not in NOT_IN_BROWSER]


def cache() -> Path:
    return user_cache_path("symdiscrim", appauthor=False, ensure_exists=True)


def _listing(source: Path) -> list[tuple[str, int]]:
    return sorted((path.name, path.stat().st_mtime_ns) for path in source.glob("*"))


def _pyodide(source: Path | None, npm: str | None) -> bytes:
    if source:
        place, content = str(source / PYODIDE), content_of(source / PYODIDE, LARGEST_PYODIDE, "")
    else:
        registry = _without_login(npm or _npm_setting("registry") or NPM)
        place = f"{registry.rstrip('/')}/pyodide/-/{PYODIDE}"
        content = _fetched(place)
    if b64encode(sha512(content).digest()).decode() != INTEGRITY:
        why = "this is not the file that Pyodide's makers published"
        raise InputError(place, why, "Fetch it again, or from another place.")
    return content


def _fetched(address: str) -> bytes:
    try:
        context = ssl.create_default_context(cafile=_npm_setting("cafile"))
        context.load_verify_locations(certifi.where())  # Python on macOS may know no others
        with urlopen(address, timeout=PATIENCE, context=context) as response:
            return bytes(response.read(LARGEST_PYODIDE))
    except (OSError, ValueError, HTTPException) as error:
        raise _unreachable(address, str(error)) from None


def _npm_setting(name: str) -> str | None:
    """The setting in the environment, or else in this folder's .npmrc, or else in the user's."""
    given = {key.lower(): value for key, value in os.environ.items()}
    files = Path(".npmrc"), Path(given.get("npm_config_userconfig") or Path.home() / ".npmrc")
    texts = (file.read_text("utf-8-sig", "replace") for file in files if file.is_file())
    line = re.compile(rf"""^[ \t]*{name}[ \t]*=[ \t]*["']?([^"'\n;#]*)""", re.MULTILINE)
    found = [value.strip() for text in texts for value in line.findall(text)[-1:]]
    value = next(filter(None, [given.get(f"npm_config_{name}"), *found]), None)
    return value and os.path.expandvars(value)


def _download(arguments: list[str], folder: Path) -> None:
    """pip follows the user's settings, and checks each wheel against the registry's hash."""
    command = [sys.executable, "-P", "-m", "pip", "download", "--no-input", "--only-binary=:all:"]
    quietly = ["--quiet", "--disable-pip-version-check", "--dest", str(folder)]
    run = subprocess.run(
        [*command, *quietly, *arguments], capture_output=True, text=True, errors="replace"
    )
    if run.returncode:
        errors = re.findall(r"^ERROR: (.*)", run.stderr, re.MULTILINE)
        raise _unreachable("pip", _without_login(errors[-1] if errors else run.stderr.strip()))


def _download_deno(place: list[str], folder: Path) -> None:
    with suppress(Unreachable):  # a site works without it, but starts more slowly
        _download([*place, DENO], folder)


def _without_login(text: str) -> str:
    """The text, with no user or password in any address."""
    return re.sub(r"(?<=//)\S*@", "", text)


def _unreachable(place: str, reason: str) -> Unreachable:
    why = words("what the site needs cannot be fetched ({reason})", reason=reason)
    fix = "Check the network, or name another place with --npm and --pypi, or with --from."
    return Unreachable(place, why, fix)
