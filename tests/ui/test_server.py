"""What we change about Streamlit's server."""

import gzip
import random
import re
import sys
import time
from http.client import HTTPConnection

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.sync.client import connect

from benchmarks.servers import Server


def test_visitors_who_click_and_leave_at_once_cause_no_traceback():
    click, pauses = BackMsg(rerun_script={}).SerializeToString(), random.Random(0)
    server = Server()
    server.strict = False
    with server:
        address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        # Only some departures fall just between the click's arrival and a reply.
        for _ in range(80):
            with connect(address, subprotocols=["streamlit"], proxy=None, max_queue=None) as line:
                line.send(click)
                line.recv(timeout=30)
                time.sleep(pauses.uniform(0, 0.05))
                line.send(click)
    assert "Traceback" not in server.output


@pytest.mark.parametrize("base", ["", "course/bayes/"])
def test_any_other_address_leads_to_the_dashboards_own(base):
    def get(path, **headers):
        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", f"/{base}{path}", headers={"Accept": "text/html,*/*", **headers})
        response = connection.getresponse()
        connection.close()
        return response.status, response.getheader("Location")

    with Server(STREAMLIT_SERVER_BASE_URL_PATH=base) as server:
        assert get("index.html?lang=ja") == (307, f"/{base}?lang=ja")
        assert get("explore") == get("no/such/page") == (307, f"/{base}")
        assert get("sandbox?sample=20") == (307, f"/{base}?page=sandbox&sample=20")
        # A browser that has Streamlit's bare page from an earlier visit.
        assert get("index.html", **{"If-Modified-Since": "Fri, 01 Jan 2100 00:00:00 GMT"}) == (
            307,
            f"/{base}",
        )
        assert get("") == get("favicon.png") == get("_stcore/health") == (200, None)


def test_the_command_takes_its_port_and_path_from_the_environment_and_gives_the_whole_address(tmp_path):
    opened = tmp_path / "opened"
    opener = f'{sys.executable} -c "import sys; open(sys.argv[1], chr(119)).write(sys.argv[2])" {opened} %s'
    server = Server(
        sys.executable,
        "-m",
        "bayesviz",
        STREAMLIT_SERVER_BASE_URL_PATH="course/bayes",
        BROWSER=opener.replace("\\", "/"),
    )
    server.environment["STREAMLIT_SERVER_PORT"] = str(server.port)
    with server:
        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", "/course/bayes?lang=ja")
        assert connection.getresponse().getheader("Location") == "/course/bayes/?lang=ja"
        connection.close()
        deadline = time.monotonic() + 30
        while not (opened.exists() and opened.read_text()) and time.monotonic() < deadline:
            time.sleep(0.05)
    assert opened.read_text() == f"{server.url}course/bayes/"
    assert f"{server.url}course/bayes/ " in server.output


def test_every_file_of_the_page_is_sent_gzipped_to_those_who_ask_and_no_other_file_is_sent():
    def get(path, encoding):
        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", "/" + path.removeprefix("./"), headers={"Accept-Encoding": encoding})
        response = connection.getresponse()
        content = response.read()
        connection.close()
        return response, content

    with Server() as server:
        paths = re.findall(r'(?:src|href)="([^"]+\.(?:js|css|woff2))"', get("", "identity")[1].decode())
        assert len(paths) > 4
        for path in paths:
            response, packed = get(path, "gzip, br")
            assert gzip.decompress(packed) == get(path, "identity")[1]
            assert "immutable" in response.getheader("Cache-Control")
        assert get("static/../../config.py", "gzip")[0].status != 200
