"""The functions for notebooks and scripts. Pickles of their results name this module."""

from bayesviz.notebook.outputs import Shown, Tables, report, show

__all__ = ["Shown", "Tables", "report", "show"]
