"""What Share makes of a typed address."""

import pytest

from bayesviz.ui.share import completed

OWN = "http://lectern:8501/course/"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("192.168.1.20", "http://192.168.1.20:8501/course/"),
        (" 192.168.1.20:80 ", "http://192.168.1.20:80/course/"),
        ("room-3.local/other", "http://room-3.local:8501/other/"),
        ("fe80::1", "http://[fe80::1]:8501/course/"),
        ("[fe80::1]:9000/", "http://[fe80::1]:9000/course/"),
        ("HTTPS://proxy.test/bayes?row=3", "https://proxy.test/bayes/"),
        ("", OWN),
        ("my laptop", None),
        ("lectern:port", None),
        ("javascript://x", None),
        ("http://", None),
    ],
)
def test_what_is_left_out_comes_from_the_servers_own_address(typed, address):
    assert completed(typed, OWN) == address
