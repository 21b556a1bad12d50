"""Files to download. Each is made on a click, from the settings of the run that follows the click.

Streamlit's own button cannot do that. It forgets its file when the same press ends the typing in a box, and
it takes two large files for one if their ends and middles agree.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_urlsafe
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from bayesviz.core import InputError
from bayesviz.text import Translator

FOLDER = "bayesviz/download"


@dataclass(frozen=True)
class Offer:
    key: str  # of its button
    content: Callable[[], str | bytes]
    t: Translator
    token: str = field(default_factory=token_urlsafe)


# An offer lasts while its visitor's session holds it.
offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def respond(request: Request) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if (offer := offers.get(request.path_params["token"])) is None:
        return Response(status_code=404, headers=headers)
    try:
        made = offer.content()
    except InputError as problem:
        return PlainTextResponse(offer.t.say(problem.message), 422, headers)
    content = made.encode(errors="replace") if isinstance(made, str) else made
    return Response(content, headers=headers, media_type="application/octet-stream")
