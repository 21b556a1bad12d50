"""Write a file so that no table is overwritten, and a failure leaves the old file whole."""

import codecs
import errno
import os
import re
import shutil
from pathlib import Path
from secrets import token_hex

from bayesviz.core import InputError

# What may be replaced by each kind of file: one with such a suffix, or whose start matches the pattern.
KINDS = {
    "page": ((".html", ".htm"), rb"<!doctype html"),
    "classifier": ((), rb'\{\s*"bayesviz_classifier"'),
    "rows": ((), rb"row,class,decision"),
}


def save(path: str, kind: str, text: str) -> None:
    if kind == "page" and path.lower().endswith((".pdf", ".doc", ".docx")):
        raise InputError("not_a_page_name", path=path)
    content = text.encode("utf-8", errors="replace")
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device cannot be replaced
            Path(path).write_bytes(content)
            return
        target = Path(path).resolve()  # a link stays a link
        if target.exists() and not _is_of(kind, target):
            raise InputError(f"other_than_{kind}", path=path)
        _replace(target, content)
    except OSError as error:
        raise InputError("file_unwritable", path=path, why=error.strerror) from None


def _is_of(kind: str, file: Path) -> bool:
    suffixes, beginning = KINDS[kind]
    with file.open("rb") as stream:
        start = stream.read(200).removeprefix(codecs.BOM_UTF8).lstrip().lower()
    return file.suffix.lower() in suffixes or not start or bool(re.match(beginning, start))


def _replace(target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".bayesviz-{token_hex(6)}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
