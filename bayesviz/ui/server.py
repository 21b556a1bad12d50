"""Our changes to Streamlit's server. It serves our scripts and Plotly, so a page needs no other host."""

import gzip
import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import streamlit as st
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bayesviz.chart.assets import (
    MATHS_FONT,
    PLOTLY,
    SCRIPTS,
    STYLES,
    browser_check,
    bundle,
    gzipped_plotly,
    maths_font_face,
)
from bayesviz.datasets.options import MAX_BYTES
from bayesviz.paths import PACKAGE
from bayesviz.settings import PAGES
from bayesviz.ui import downloads, state, streamlit_internals

STATIC = PACKAGE / "ui" / "static"
ENTRY = "hosts/mount.js"  # its address gives it joined with all that it imports
MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "woff2": "font/woff2"}

streamlit_internals.keep_to_this_machine()
streamlit_internals.keep_uploads_in_memory(2 * MAX_BYTES)


@cache
def scripts_folder() -> str:
    """Named after its content, so that a browser never mixes the scripts of two releases."""
    content = b"".join(path.read_bytes() for path in sorted(SCRIPTS.rglob("*.js")))
    return "bayesviz/" + hashlib.sha256(content + str(PLOTLY.stat().st_size).encode()).hexdigest()[:10]


def base_path() -> str:
    """Streamlit adds its base path to its own routes only."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")


def routes() -> list[BaseRoute]:
    return [Route(f"{base_path()}{downloads.FOLDER}/{{token}}", downloads.respond)]


@cache
def _files() -> dict[str, Callable[[], bytes]]:
    """Each file's address, and how to get it gzipped. That is done once, and not for each visitor."""
    folder = scripts_folder()
    paths = {**streamlit_internals.static_files(MEDIA_TYPES), f"{folder}/{MATHS_FONT}": SCRIPTS / MATHS_FONT}
    contents: dict[str, Callable[[], bytes]] = {name: path.read_bytes for name, path in paths.items()}
    contents[""] = lambda: _page_text(state.launch.settings.lang).encode()
    contents[f"{folder}/{ENTRY}"] = lambda: f"{bundle(ENTRY)}\nexport {{ bundled }};".encode()
    files = {name: cache(partial(_gzipped, content)) for name, content in contents.items()}
    return {
        base_path() + name: each for name, each in {**files, f"{folder}/plotly.js": gzipped_plotly}.items()
    }


def _gzipped(content: Callable[[], bytes]) -> bytes:
    return gzip.compress(content(), mtime=0)


class CompressedFiles:
    """Serves the page and its files. Streamlit would send its own uncompressed, which triples their size."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") not in ("GET", "HEAD") or (path := scope["path"]) not in _files():
            return await self.app(scope, receive, send)
        content, is_page = _files()[path](), path == base_path()
        # Any other address changes with its content.
        kept = "no-cache" if is_page else "public, max-age=31536000, immutable"
        headers = {"Cache-Control": kept, "Vary": "Accept-Encoding", "Content-Encoding": "gzip"}
        if "gzip" not in Headers(scope=scope).get("Accept-Encoding", ""):
            content = gzip.decompress(content)
            del headers["Content-Encoding"]
        kind = "text/html" if is_page else MEDIA_TYPES[path.rpartition(".")[2]]
        await Response(content, headers=headers, media_type=kind)(scope, receive, send)


def _page_text(language: str) -> str:
    """Streamlit's page. It names our scripts too, so that they load while its own are starting."""
    folder = scripts_folder()
    additions = [
        f"<script>{browser_check(language)}</script>",
        f"<script>{(STATIC / 'streamlit' / 'head.js').read_text('utf-8')}</script>",
        f'<link rel="preload" as="script" href="{folder}/plotly.js">',
        f'<link rel="modulepreload" href="{folder}/{ENTRY}">',
    ]
    # They are sent once, and not on every run. The later rule wins, so they go after Streamlit's own in the
    # head, and before those of presentation mode, which shell.py draws.
    styles = "".join(path.read_text("utf-8") for path in [*STYLES, STATIC / "streamlit" / "page.css"])
    styles += maths_font_face(f"{folder}/{MATHS_FONT}")
    page = streamlit_internals.page_with("\n".join(additions))
    return page.replace("<body>", f"<body><style>{styles}</style>")


class OnePage:
    """Sends a visitor from any other address, such as /index.html or /explore, to the dashboard's own.

    There Streamlit would serve its bare page, which lacks our styles and cannot find our scripts.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, redirected = Request(scope), False
        if f"{scope['path']}/" == base_path():  # Streamlit's own redirect would name the host behind a proxy
            return await RedirectResponse(_page_address(request))(scope, receive, send)

        async def unless_a_page(message: Message) -> None:
            nonlocal redirected
            if message["type"] == "http.response.start" and _is_page(request, message):
                redirected = True
                await RedirectResponse(_page_address(request))(scope, receive, send)
            elif not redirected:
                await send(message)

        await self.app(scope, receive, unless_a_page)


def _is_page(request: Request, start: Message) -> bool:
    if start["status"] == 304:  # the browser has it already, so the response does not give its type
        return request.headers.get("Accept", "").startswith("text/html")
    return start["status"] == 200 and Headers(raw=start["headers"]).get("Content-Type", "").startswith(
        "text/html"
    )


def _page_address(request: Request) -> str:
    """The query stays. A path that ends in the name of a page opens that page."""
    name, query = request.url.path.rstrip("/").rpartition("/")[2], request.url.query
    if name in PAGES[1:] and "page" not in request.query_params:
        query = "&".join(filter(None, [f"page={name}", query]))
    return f"{base_path()}?{query}" if query else base_path()


class IgnoreClosedConnections:
    """Drops what is sent to a visitor who has just left. Streamlit then hears of it in the usual way.

    If the send fails instead, and that visitor's last click is still queued, Streamlit prints a traceback.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def if_still_there(message: Message) -> None:
            with suppress(OSError):
                await send(message)

        await self.app(scope, receive, if_still_there if scope["type"] == "websocket" else send)
