"""`serve`: the page and its interface, for a browser on this machine alone."""

import socket
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from os import PathLike
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.files import reason_for
from symdiscrim.documents.messages import message
from symdiscrim.documents.options import Options
from symdiscrim.documents.refusals import refuses_in_lang
from symdiscrim.web.assets import LARGEST_REQUEST, MEDIA_TYPES, page_files
from symdiscrim.web.interface import parsed, refusal
from symdiscrim.web.pool import Pool

LOOPBACK = "127.0.0.1"
PORT = 8642  # always the same, since a browser stores a student's work by port
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@refuses_in_lang
def serve(
    exam: str | PathLike[str] | None = None,
    port: int = PORT,
    browser: bool = True,
    *,
    lang: str | None = None,
) -> None:
    """Serve the page until Ctrl-C. With the folder of an `exam`, it can also review the marks."""
    said = Options(lang=lang or "en").lang
    folder = None if exam is None else Path(exam)
    if folder:
        from symdiscrim.exams.folder import open_exam

        open_exam(folder)
    files = page_files({"backend": "server", "reviews": bool(folder), "lang": lang})
    config = uvicorn.Config(
        application(files, Pool(folder)), log_level="warning", timeout_graceful_shutdown=1
    )
    with _listening(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(message(said, "web.serving").format(address=address), flush=True)
        if browser:
            webbrowser.open(address)
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        why = words("{port} cannot be used ({reason})", port=port, reason=reason_for(error))
        raise InputError("port", why, "Name another, or 0 for any that is free.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or a reply waits 40 ms
    return listener


def application(files: Mapping[str, bytes], pool: Pool) -> Starlette:
    """A foreign Host is refused, since a site can point a name of its own at this machine."""

    async def file(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if name not in files:
            return Response(status_code=404)
        return Response(files[name], headers=HEADERS, media_type=MEDIA_TYPES[Path(name).suffix])

    async def call(request: Request) -> Response:
        if not _is_from_our_page(request):
            return Response(status_code=403)
        try:
            sent = parsed(await request.body())
            lines = pool.answer(sent, sent.options.lang)
        except InputError as error:
            return Response(refusal(error, "en") + "\n", 400, HEADERS, "application/x-ndjson")
        return StreamingResponse(lines, headers=HEADERS, media_type="application/x-ndjson")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        await pool.add_spare()
        yield
        await pool.close()

    return Starlette(
        routes=[Route("/call", call, methods=["POST"]), Route("/{name:path}", file)],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])],
        lifespan=lifespan,
        max_body_size=LARGEST_REQUEST,
    )


def _is_from_our_page(request: Request) -> bool:
    """A browser lets another site post JSON only with our consent, and names that site."""
    own = f"http://{request.headers['host']}"
    is_json = request.headers.get("content-type", "").partition(";")[0] == "application/json"
    return is_json and request.headers.get("origin", own) == own
