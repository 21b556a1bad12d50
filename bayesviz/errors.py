"""The one error that bayesviz raises for input it cannot use."""

from collections.abc import Sequence
from typing import Any

from bayesviz.text import Message, Translator


class InputError(ValueError):
    """`code` says what is wrong, and `fields` say where. `str()` gives a sentence that also says what to do.

    The core refers to columns and rows by number. `with_names` replaces those with a table's own names.
    """

    def __init__(self, code: str, /, **fields: Any) -> None:
        super().__init__(code)
        self.code = code
        self.fields = fields

    @property
    def message(self) -> Message:
        fields = dict(self.fields)
        if "features" in fields:
            fields["features"] = [f if isinstance(f, str) else f"X[:, {f}]" for f in fields["features"]]
        if "cause" in fields:
            fields["cause"] = fields["cause"].message
        message = Message(f"error.{self.code}", fields)
        if "class_column" in fields:
            message = Message("error.of_class_column", {"column": fields["class_column"], "cause": message})
        if "context" in fields:  # a Message that says how it came to this
            return Message("error.in_context", {"context": fields["context"], "cause": message})
        return message

    def with_names(
        self,
        features: Sequence[Any] | None = None,
        classes: Sequence[str] | None = None,
        rows: Sequence[int] | None = None,
        groups: Sequence[Any] | None = None,
    ) -> "InputError":
        """A copy in which the numbers of columns, classes, rows and groups are replaced from these lists."""
        fields = dict(self.fields)
        if features is not None and "features" in fields:
            fields["features"] = [f if isinstance(f, str) else features[f] for f in fields["features"]]
        if classes is not None and "label" in fields:
            fields["label"] = classes[fields["label"]]
        if rows is not None and "row" in fields:
            fields["row"] = rows[fields["row"] - 1]
        if groups is not None and "group" in fields:
            fields["group"] = groups[fields["group"]]
        if "cause" in fields:
            fields["cause"] = fields["cause"].with_names(features, classes, rows, groups)
        return InputError(self.code, **fields)

    def __str__(self) -> str:
        return Translator(flags=False).say(self.message)

    def __repr__(self) -> str:
        return f"InputError({str(self)!r})"
