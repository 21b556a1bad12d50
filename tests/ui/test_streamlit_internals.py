"""Each of Streamlit's private names that we lean on. A failure here means that one has moved."""

import asyncio
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

import pytest
import streamlit
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec
from streamlit.web.server.server_util import is_url_from_allowed_origins

import bayesviz.ui.server  # noqa: F401  (importing it makes the changes)
from bayesviz.paths import PACKAGE
from bayesviz.ui import streamlit_internals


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


def test_a_patch_of_a_name_that_has_moved_is_an_error(monkeypatch):
    monkeypatch.delattr("streamlit.net_util.get_external_ip")
    with pytest.raises(AttributeError, match="get_external_ip"):
        streamlit_internals.keep_to_this_machine()


def test_a_run_knows_its_session_its_uploads_and_whether_history_began_it():
    known = {field.name for field in fields(ScriptRunContext)} | set(dir(ScriptRunContext))
    assert {"session_id", "uploaded_file_mgr", "is_history_navigation"} <= known


def test_an_upload_that_is_taken_is_gone_from_streamlit(monkeypatch):
    files, record = MemoryUploadedFileManager("/upload"), UploadedFileRec("id", "a.csv", "text/csv", b"1,2")
    files.add_file("visitor", record)
    context = SimpleNamespace(session_id="visitor", uploaded_file_mgr=files)
    monkeypatch.setattr(streamlit_internals, "get_script_run_ctx", lambda: context)
    assert streamlit_internals.take_upload(UploadedFile(record, FileURLs())) == ("a.csv", b"1,2")
    assert files.get_files("visitor", ["id"]) == []


def test_the_runtime_is_found_once_there_is_one(monkeypatch):
    assert streamlit_internals.runtime() is None
    monkeypatch.setattr("streamlit.runtime.Runtime._instance", running := object())
    assert streamlit_internals.runtime() is running


def test_our_lines_join_the_head_of_streamlits_page():
    head, body = streamlit_internals.page_with("<meta ours>").split("</head>")
    assert head.endswith("<meta ours>")
    assert 'id="root"' in body


def test_streamlits_command_can_be_run_from_here(capsys):
    with pytest.raises(SystemExit):
        streamlit_internals.run(PACKAGE, {"server.port": "none"})
    assert "'none' is not a valid integer" in capsys.readouterr().err


def test_streamlits_script_knows_the_names_that_ours_uses():
    folder = Path(streamlit.__file__).with_name("static")
    script = "".join(path.read_text("utf-8") for path in folder.rglob("*.js"))
    ours = "".join(path.read_text("utf-8") for path in PACKAGE.glob("ui/static/streamlit/*"))
    for name in ("stSidebarCollapsed-", "data-test-connection-state", "CONNECTED", "stStatusWidget"):
        assert name in ours
        assert name in script, name


def test_no_other_file_leans_on_a_private_name():
    private = re.compile(
        r"from streamlit\b|import streamlit\.|\bst\.runtime|data-test|data-baseweb|\.st[A-Z]|\bst[A-Z][a-z]"
    )
    sources = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".js", ".css", ".html")]
    leaning = {path for path in sources if private.search(path.read_text("utf-8"))}
    assert leaning == {PACKAGE / "ui/streamlit_internals.py", *PACKAGE.glob("ui/static/streamlit/*")}
