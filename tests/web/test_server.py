"""What `serve` refuses, and how it bears heavy work."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import symdiscrim
from symdiscrim.web import pool
from symdiscrim.web.assets import LARGEST_REQUEST
from symdiscrim.web.request import Request

SOLVE = {"call": "solving.solve", "problem": {"text": symdiscrim.example("costs")}}
# Exact work on a hundred variables takes far longer than the deadline that the test sets.
MATRICES = [[[k + i * (i == j) + (i == j) for j in range(100)] for i in range(100)] for k in (1, 2)]
HEAVY = "".join(
    f"[classes.C{k}]\nmean = {list(range(k, 100 + k))}\ncovariance = {matrix}\n"
    for k, matrix in enumerate(MATRICES)
)


def status_of(server, method, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(server).netloc)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, body, {"Content-Type": "application/json"} | named)
    status = connection.getresponse().status
    connection.close()
    return status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "example.org"}, 400),
        ({"Host": "127.0.0.1.example.org"}, 400),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content_Type": "text/plain"}, 403),
        ({"Content_Length": str(LARGEST_REQUEST + 1)}, 413),
    ],
)
def test_only_our_own_page_may_call(server, headers, status):
    assert status_of(server, "POST", "/call", json.dumps(SOLVE), **headers) == status


@pytest.mark.parametrize(
    ("path", "status"), [("/", 200), ("/../server.py", 404), ("/%2e%2e/server.py", 404)]
)
def test_only_the_page_is_served(server, path, status):
    assert status_of(server, "GET", path) == status


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(symdiscrim.InputError, match=f"port: {port} cannot be used"):
            symdiscrim.serve(port=port, browser=False)


def test_a_folder_that_holds_no_exam_is_refused_before_serving(tmp_path):
    with pytest.raises(symdiscrim.InputError, match="exam"):
        symdiscrim.serve(tmp_path, port=0, browser=False)


def test_a_heavy_problem_is_stopped_and_the_next_is_answered(monkeypatch):
    async def last_line(workers, request):
        return json.loads([line async for line in workers.answer(Request(request), "en")][-1])

    async def both():
        workers = pool.Pool(None)
        with monkeypatch.context() as hurried:
            hurried.setattr(pool, "DEADLINE", 0.2)
            heavy = await last_line(workers, SOLVE | {"problem": {"text": HEAVY}})
        light = await last_line(workers, SOLVE)
        await workers.close()
        return heavy, light

    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        heavy, light = thread.submit(asyncio.run, both()).result()
    assert "the work was stopped after" in heavy["error"]["message"]
    assert "<math" in light["result"]["solution"]
