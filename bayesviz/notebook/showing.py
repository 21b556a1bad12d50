"""Explore in a notebook's cell."""

import html
import os
from dataclasses import dataclass, field
from typing import Any

from bayesviz.export.edition import Edition
from bayesviz.export.page import export_html
from bayesviz.export.saving import save
from bayesviz.notebook.arguments import OF_CLASSIFIER, TableLike, analysis_of, reading_notes
from bayesviz.session import Launch, Session

OF_PICTURE = (
    *("view", "axes", "plane", "slice", "pairs", "shading", "hide", "show", "mass", "sigmas", "scale"),
    *("row", "point", "spot", "lock"),
)
FIRST_HEIGHT = 700  # pixels, until the page has sized its frame


@dataclass(frozen=True)
class Shown:
    _page: str = field(repr=False)
    _title: str

    def __repr__(self) -> str:
        return f"<{self._title}. A trusted notebook draws it, and .save(path) writes it as a web page.>"

    def _repr_html_(self) -> str:
        # A frame of its own keeps each picture's scripts and styles from the notebook's, and from another's.
        style = f"display:block;width:100%;height:{FIRST_HEIGHT}px;border:0"
        page = self._page.replace("&", "&amp;").replace('"', "&quot;")
        return f'<iframe title="{html.escape(self._title)}" style="{style}" srcdoc="{page}"></iframe>'

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as one web page, which needs no server and no network. It contains the table's rows."""
        save(os.fspath(path), "page", self._page)


def show(table: TableLike = "iris", label: str | None = None, **settings: Any) -> Shown:
    """The dashboard's Explore page, for a notebook's cell. It starts no server.

    Args:
        table: A DataFrame, the path of a table, or "iris", "wine", "penguins" or "breast_cancer".
        label: The column that holds the class. None guesses it.
        settings: Those of the classifier and the picture, named as in the dashboard's address,
            such as `features=["a", "b"]` and `priors=[1, 1, 8]`.
    """
    analysis = analysis_of(table, label, settings, (*OF_CLASSIFIER, *OF_PICTURE))
    session = Session(Launch(analysis.settings, analysis.dataset))
    notes = session.t.sentences(map(session.t.say, reading_notes(analysis)))
    edition = Edition(session, text=notes, in_cell=True)
    return Shown(export_html(edition), edition.page_title)
