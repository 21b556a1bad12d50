"""Every private name of Streamlit's that Python leans on. static/streamlit/ holds those of its page.

tests/ui/test_streamlit_internals.py fails when one of them moves.
"""

from collections.abc import Container, Mapping
from pathlib import Path
from typing import cast

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import file_util, net_util
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def _override(owner: object, name: str, value: object) -> None:
    getattr(owner, name)  # setting a name that has moved would do nothing, and say nothing
    setattr(owner, name, value)


def keep_to_this_machine() -> None:
    """Faced with a foreign Origin header, Streamlit would ask hosts on the internet for our addresses."""
    for name in ("get_external_ip", "get_internal_ip"):
        _override(net_util, name, lambda: None)


def keep_uploads_in_memory(size: int) -> None:
    """Otherwise one of over 1 MB passes through a temporary file."""
    _override(MultiPartParser, "spool_max_size", size)


def take_upload(value: object) -> tuple[str, bytes] | None:
    """A file uploader's name and bytes, which Streamlit would otherwise keep until the visitor leaves.

    A quick next click reports the same file again, by then as a deleted one. That gives None.
    """
    if not isinstance(value, UploadedFile):
        return None
    if context := get_script_run_ctx():
        files = cast(MemoryUploadedFileManager, context.uploaded_file_mgr)
        files.remove_file(context.session_id, value.file_id)
    return value.name, value.getvalue()


def came_by_history() -> bool:
    """Whether Back or Forward began this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def runtime() -> object:
    """What components are registered with."""
    return st.runtime.get_instance() if st.runtime.exists() else None


def static_files(suffixes: Container[str]) -> dict[str, Path]:
    """The files of Streamlit's page, by their addresses."""
    root = Path(file_util.get_static_dir())
    paths = (path for path in (root / "static").rglob("*") if path.suffix[1:] in suffixes)
    return {path.relative_to(root).as_posix(): path for path in paths}


def page_with(head: str) -> str:
    before, after = Path(file_util.get_static_dir(), "index.html").read_text("utf-8").split("</head>")
    return f"{before}{head}</head>{after}"


def run(app: Path, options: Mapping[str, object]) -> None:
    """`streamlit run`, in this process."""
    from streamlit.web import cli

    cli.main(["run", str(app), *(f"--{name}={value}" for name, value in options.items())])
