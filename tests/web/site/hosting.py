"""One built site for a whole run, and the poorest host that it must work on."""

import os
import sqlite3
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import symdiscrim
from symdiscrim.web.site.gathering import Unreachable


def built_once(tmp_path_factory):
    """The folder of a site with the starters. The processes of `pytest -n` share it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with closing(sqlite3.connect(shared / "site.lock", timeout=900)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        try:
            if not (shared / "site" / "index.html").exists():
                assert symdiscrim.site([], shared / "site").remarks == ()
        except Unreachable as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"needs npm and PyPI: {error}")
    return shared / "site"


class PlainHost(SimpleHTTPRequestHandler):
    """It knows the media types of pages, scripts and styles, and calls all else text."""

    def guess_type(self, path):
        known = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
        return known.get(path[path.rfind(".") :], "text/plain")

    def log_message(self, *arguments):
        pass


@contextmanager
def hosted(folder):
    """Yield the address of the folder, which is below the root of its host."""
    handler = partial(PlainHost, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()
