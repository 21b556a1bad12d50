"""What we change about Streamlit's server."""

import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.web.server.server_util import is_url_from_allowed_origins

from bayesviz.ui.server import Preloading


def test_a_foreign_origin_makes_no_lookup_of_our_public_address(monkeypatch):
    asked = []
    monkeypatch.setattr("streamlit.net_util._make_blocking_http_get", lambda url, **_: asked.append(url))
    monkeypatch.setattr("socket.socket", lambda *kind: asked.append(kind))
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert not asked


def test_a_large_upload_stays_in_memory(monkeypatch):
    spilled = []
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda file: spilled.append(file))

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
        yield b"1" * 5_000_000
        yield b"\r\n--b--\r\n"

    parser = MultiPartParser(Headers({"Content-Type": "multipart/form-data; boundary=b"}), body())
    with ThreadPoolExecutor() as apart:  # Playwright may have a loop running in this thread
        assert apart.submit(asyncio.run, parser.parse()).result()["f"].size == 5_000_000
    assert not spilled


def test_the_preload_header_fits_a_proxys_usual_buffer_of_4_kb():
    assert len(Preloading(None).header) < 3000
